"""Build, check and publish two code-generation data sets."""
