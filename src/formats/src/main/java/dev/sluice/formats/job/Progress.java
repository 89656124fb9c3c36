package dev.sluice.formats.job;

/** Hears how far a job has come, from any thread but one at a time. */
public interface Progress {
  /**
   * Gives how much of the input has been read. It starts again from 0 if another pass is needed.
   *
   * @param total the input's size, or -1 if it is not known
   */
  void update(long done, long total);
}
