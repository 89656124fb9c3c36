package dev.sluice.pipeline.config;

/** What the readers of all flows share. */
record Context(Settings settings, Locations locations, Documents documents) {}
