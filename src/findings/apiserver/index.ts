/**
 * Reducers that find stalls, slow requests, failing webhooks and more in the log of kube-apiserver. They read
 * Kubernetes 1.21 to 1.36, in text and JSON.
 *
 * @module klog-parser/apiserver
 */

export { httpRequest, httpRequests, type HttpRequest, type HttpRequestGroup } from './http-requests.js';
export { inventory, type Inventory } from './inventory.js';
export { slowRequest, slowRequests, type SlowRequest, type SlowRequests } from './slow-requests.js';
export { stalls, type Stall, type Stalls } from './stalls.js';
export { startups, type Startup } from './startups.js';
export { webhookFailure, webhookFailures, type FailingWebhook, type WebhookFailure } from './webhooks.js';
