// The npm package must load without a bundler, in a worker too, where no import map can resolve a
// package's name. So its build puts Comlink's own code in place of this file.
export * from "comlink";
