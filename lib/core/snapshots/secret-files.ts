import { findSecrets } from '../memory/secrets.js';
import { decode } from '../text/source.js';

const SECRET_PATH = new RegExp(
  `(?:^|/)(?:${[
    String.raw`\.env(?:[._-][^/]*)?|[^/]*\.env|\.envrc|\.dev\.vars`,
    String.raw`[._]netrc|\.(?:npmrc|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|s3cfg|boto|dockercfg|vault[-_](?:token|pass\w*))`,
    String.raw`id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*`,
    String.raw`[^/]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|tfvars(?:\.json)?|tfstate(?:\.backup)?|secrets?)`,
    String.raw`(?:[^/]*[._-])?(?:secrets?|credentials?)(?:\.(?:local|dev|prod\w*))?\.(?:json|ya?ml|toml|ini|txt|xml|csv|conf|cfg|properties)`,
    String.raw`\.?(?:secrets?|credentials)|(?:client_secret|service[-_]?account)[^/]*\.json|kubeconfig`,
    String.raw`\.(?:ssh|gnupg|aws|kube|secrets)/.*|\.docker/config\.json`,
  ].join('|')})$`,
  'i',
);
/** Made to be shared. Their content is still looked at. */
const TEMPLATE = /[._-](?:example|sample|template|dist)(?:\.\w+)?$|\.pub$/i;

export function hasSecretName(path: string): boolean {
  return SECRET_PATH.test(path) && !TEMPLATE.test(path);
}

/** What the first secret in a file looks like, such as "a GitHub token". */
export function secretKindIn(bytes: Uint8Array): string | null {
  return findSecrets(decode(bytes).text)[0]?.kind ?? null;
}
