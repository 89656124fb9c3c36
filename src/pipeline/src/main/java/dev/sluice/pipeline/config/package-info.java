/** Reads DLT-META's onboarding, transformation and expectation files into a plan. */
@NullMarked
package dev.sluice.pipeline.config;

import org.jspecify.annotations.NullMarked;
