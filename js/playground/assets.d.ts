// What the bundler makes of these imports.
declare module "*.yaml" {
  const text: string;
  export default text;
}
declare module "*?bytes" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
