/**
 * The type `T`, in a place from which TypeScript must not infer `T`. It stands in for `NoInfer`, which needs TypeScript
 * 5.4.
 */
export type Uninferred<T> = [T][T extends unknown ? 0 : never];
