/** What the URL of a request to the Kubernetes API names. */
export interface ApiPath {
  readonly namespace: string | null;
  readonly resource: string;
  readonly name: string | null;
  readonly subresource: string | null;
  /** The old way to watch: `/watch/` after the version. */
  readonly isWatch: boolean;
}

/** `status` and `finalize` after a namespace are its own subresources. */
const API_PATH =
  /^(?:https?:\/\/[^/?]*)?\/(?:api|apis\/[^/?]+)\/[^/?]+\/(watch\/)?(?:namespaces\/([^/?]+)\/(?!(?:status|finalize)(?:\?|$)))?([^/?]+)(?:\/([^/?]+))?(?:\/([^/?]+))?/;

/** Reads a path or a whole URL; `null` if it names no resource, as with `/healthz` and discovery. */
export function readApiPath(url: string | null): ApiPath | null {
  const [, watch, namespace = null, resource, name = null, subresource = null] = API_PATH.exec(url ?? '') ?? [];
  return resource === undefined ? null : { namespace, resource, name, subresource, isWatch: watch !== undefined };
}
