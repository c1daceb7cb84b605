import type { KlogEntry } from 'klog-parser';
import { toAttributes, type KeyValue } from './values.js';

/** Who wrote an entry. Backends list by service, so without a better name it is the file's. */
export function toResource({ envelope }: KlogEntry, service: string | undefined, fileName: string | null): KeyValue[] {
  return toAttributes({
    'service.name':
      service ??
      envelope?.container ??
      envelope?.program ??
      fileName?.replace(/(?:\.log)?(?:\.gz)?$/, '') ??
      'unknown_service',
    'k8s.namespace.name': envelope?.namespace,
    'k8s.pod.name': envelope?.pod,
    'k8s.container.name': envelope?.container,
    'host.name': envelope?.host,
  });
}
