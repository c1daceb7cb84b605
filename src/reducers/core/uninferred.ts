/** `T`, but no source for inferring `T`. It stands in for `NoInfer`, which TypeScript lacks before 5.4. */
export type Uninferred<T> = [T][T extends unknown ? 0 : never];
