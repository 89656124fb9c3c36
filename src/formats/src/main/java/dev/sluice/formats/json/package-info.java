/**
 * JSON Lines and JSON arrays of objects, in and out. Jackson finds where each value starts; only
 * the values that are needed are then converted.
 */
@NullMarked
package dev.sluice.formats.json;

import org.jspecify.annotations.NullMarked;
