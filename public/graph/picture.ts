import { degreeOf } from '../../lib/core/graph/network.js';
import type { Dot, Edge, Scene } from '../../lib/core/graph/scene.js';
import type { Camera, Size } from './camera.js';
import { createSheet, readPalette } from './sheet.js';

export interface Picture {
  setScene(scene: Scene, showsIndex: boolean): void;
  /** The dots have moved, or the screen or the theme has changed. */
  invalidate(): void;
  /** Draws only the sheets that differ from the last time. */
  paint(camera: Camera, size: Size, lit: Dot | null): void;
}

/** More lines than this are slid along as they are while the camera moves, and drawn again when it rests. */
const MANY_EDGES = 800;
const REST_MS = 160;

/** Three sheets, for lines, dots and what is lit, so that neither hovering nor panning draws everything. */
export function createPicture(element: HTMLElement): Picture {
  const [lines, marks, light] = [createSheet(), createSheet(), createSheet()];
  element.append(lines.canvas, marks.canvas, light.canvas);
  let scene: Scene = { dots: new Map(), edges: [], centre: null };
  let ranked: Dot[] = [];
  let edges: readonly Edge[] = [];
  let palette = readPalette(element);
  let linesAt: Camera | null = null;
  let marksAt: Camera | null = null;
  let rest = 0;

  function invalidate(): void {
    clearTimeout(rest);
    [linesAt, marksAt, palette] = [null, null, readPalette(element)];
  }

  function paintLines(camera: Camera, size: Size): void {
    lines.canvas.style.transform = '';
    lines.clear(size);
    lines.edges(edges, { camera, size, palette }, false);
    linesAt = camera;
  }

  return {
    invalidate,
    setScene(next, showsIndex) {
      scene = next;
      const rank = ({ node }: Dot): number => degreeOf(node) + (node.isList ? 1000 : node.role === 'orphan' ? 2 : 0);
      ranked = [...scene.dots.values()].sort((a, b) => rank(b) - rank(a));
      edges = scene.edges.filter(
        ({ kind, from, to }) => showsIndex || kind !== 'index' || from === scene.centre || to === scene.centre,
      );
      invalidate();
    },
    paint(camera, size, lit) {
      const frame = { camera, size, palette };
      if (camera !== marksAt) {
        clearTimeout(rest);
        if (linesAt && edges.length > MANY_EDGES) {
          const scale = camera.scale / linesAt.scale;
          const [x, y] = [camera.x - linesAt.x * scale, camera.y - linesAt.y * scale];
          lines.canvas.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
          rest = setTimeout(() => paintLines(camera, size), REST_MS);
        } else paintLines(camera, size);
        marks.clear(size);
        marks.dots(ranked, scene.centre, frame);
        marksAt = camera;
      }
      element.classList.toggle('dimmed', lit !== null);
      light.canvas.hidden = lit === null;
      if (!lit) return;
      const touching = scene.edges.filter(({ from, to }) => from === lit || to === lit);
      const near = new Set([lit, ...touching.flatMap(({ from, to }) => [from, to])]);
      light.clear(size);
      light.edges(touching, frame, true);
      light.dots(
        ranked.filter((dot) => near.has(dot)),
        lit,
        frame,
      );
    },
  };
}
