// The baseline: what starting a compiled program costs before it does anything.
export {};
