/**
 * Findings from kube-apiserver's own wording, from 1.21 to 1.36, in text and JSON.
 *
 * @module klog-parser/apiserver
 */

export { httpRequest, httpRequests, type HttpRequest } from './http-requests.js';
export { inventory } from './inventory.js';
export { slowRequest, slowRequests, type SlowRequest } from './slow-requests.js';
export { stalls, type Stall } from './stalls.js';
export { startups } from './startups.js';
export { webhookFailure, webhookFailures, type WebhookFailure } from './webhooks.js';
