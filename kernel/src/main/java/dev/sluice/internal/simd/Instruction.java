package dev.sluice.internal.simd;

/** What {@link LaneVectors} can do to whole vectors. It loads without the Vector API. */
public enum Instruction {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  AND,
  OR,
  XOR,
  NEGATE,
  ABS,
  SQRT,
  /** To a lane that is at least as wide, as Java's cast does it. */
  CONVERT
}
