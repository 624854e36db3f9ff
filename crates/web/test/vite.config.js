// The fresh project's only setting: which pages it has.
export default {
  build: {
    chunkSizeWarningLimit: 2000,
    rolldownOptions: {
      input: ["examples/pointer", "examples/reef", "test/index"].map((page) => `crates/web/${page}.html`),
    },
  },
};
