/** What the URL of a request to the Kubernetes API names. */
export interface ApiPath {
  readonly namespace: string | null;
  readonly resource: string;
  readonly name: string | null;
  readonly subresource: string | null;
  /** Whether the path has `/watch/` after the version, which is the old way to ask for a watch. */
  readonly isWatch: boolean;
}

/**
 * In `namespaces/NAME/status` and `namespaces/NAME/finalize`, the last word is a subresource of the namespace itself.
 */
const API_PATH =
  /^(?:https?:\/\/[^/?]*)?\/(?:api|apis\/[^/?]+)\/[^/?]+\/(watch\/)?(?:namespaces\/([^/?]+)\/(?!(?:status|finalize)(?:\?|$)))?([^/?]+)(?:\/([^/?]+))?(?:\/([^/?]+))?/;

/** Reads a path or a whole URL. Returns `null` if it names no resource, as with `/healthz` and discovery. */
export function readApiPath(url: string | null): ApiPath | null {
  const [, watch, namespace = null, resource, name = null, subresource = null] = API_PATH.exec(url ?? '') ?? [];
  return resource === undefined ? null : { namespace, resource, name, subresource, isWatch: watch !== undefined };
}
