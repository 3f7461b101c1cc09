import * as fc from 'fast-check';

/** Generates a manifest's `resolutions` from arbitraries for skill names and for origins. */
export function createResolutionsArbitrary(name, origin) {
  const resolutionFields = {
    use: origin,
    rename: fc.dictionary(origin, name),
    exclude: fc.array(origin, { maxLength: 1 }),
  };
  return fc.dictionary(name, fc.record(resolutionFields, { requiredKeys: [] }));
}
