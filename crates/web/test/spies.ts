// Watches the browser's own calls, so that what is checked does not rest on the package's books.

/** The bytes of each buffer and texture that has been made and not destroyed. A texel counts as one. */
export const alive = new Map<GPUBuffer | GPUTexture, number>();
export const seen = { bytesRead: 0, submits: 0, memory: undefined as WebAssembly.Memory | undefined };

const MAP_READ = 1;

function spy<T extends object>(owner: T, name: keyof T, note: (self: never, result: never, ...input: never[]) => void) {
  const original = owner[name] as (...input: never[]) => never;
  Reflect.set(owner, name, function (this: never, ...input: never[]) {
    const result = original.apply(this, input);
    note(this, result, ...input);
    return result;
  });
}

spy(GPUDevice.prototype, "createBuffer", (_, buffer: GPUBuffer) => alive.set(buffer, buffer.size));
spy(GPUDevice.prototype, "createTexture", (_, made: GPUTexture) => alive.set(made, made.width * made.height));
spy(GPUBuffer.prototype, "destroy", (buffer: GPUBuffer) => alive.delete(buffer));
spy(GPUTexture.prototype, "destroy", (texture: GPUTexture) => alive.delete(texture));
spy(GPUBuffer.prototype, "mapAsync", (buffer: GPUBuffer, _, mode: number) => {
  if (mode === MAP_READ) seen.bytesRead += buffer.size;
});
spy(GPUQueue.prototype, "submit", () => seen.submits++);
spy(WebAssembly, "instantiateStreaming", (_, loading: Promise<WebAssembly.WebAssemblyInstantiatedSource>) => {
  void loading.then(({ instance }) => (seen.memory = instance.exports.memory as WebAssembly.Memory));
});
