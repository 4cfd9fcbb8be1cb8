/** A model's tensors by name, as float32. */
export interface Weights {
  has(name: string): boolean;
  shape(name: string): readonly number[];
  read(name: string): Float32Array;
  close(): void;
}
