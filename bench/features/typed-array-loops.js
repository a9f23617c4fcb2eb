// Loops over typed arrays: a histogram, a blur and a checksum.
import { atTwoSizes, integers } from "../data.js";

const makePixels = (count) => Uint8Array.from(integers(count, 256));

export const iterations = 720;
export const run = atTwoSizes(5000, makePixels, (pixels) => {
  const histogram = new Uint32Array(256);
  const blurred = new Float32Array(pixels.length);
  const output = new Uint8ClampedArray(pixels.length);
  for (let i = 1; i < pixels.length - 1; i++) {
    histogram[pixels[i]]++;
    blurred[i] = (pixels[i - 1] + 2 * pixels[i] + pixels[i + 1]) / 4;
  }
  let checksum = 0;
  for (let i = 0; i < pixels.length; i++) {
    output[i] = blurred[i] * 1.2;
    checksum = (checksum * 31 + output[i] + histogram[i & 255]) | 0;
  }
  return checksum;
});
