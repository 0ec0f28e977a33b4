// In a bundle this is the bundle's own URL, which only an ES module can ask for.
export const url: string = import.meta.url;
