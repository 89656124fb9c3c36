package dev.sluice.formats.parquet;

/**
 * How much of a file is decoded at once.
 *
 * @param pageEntries a page with more is decoded a slice at a time
 * @param sliceEntries the most that a slice has
 * @param chunkBytes a chunk whose text and lists come to more is split. It also bounds what a
 *     column keeps decoded for other chunks.
 */
record ReadSizes(int pageEntries, int sliceEntries, long chunkBytes) {
  static final ReadSizes DEFAULT = new ReadSizes(1 << 20, 1 << 16, 56 << 20);
}
