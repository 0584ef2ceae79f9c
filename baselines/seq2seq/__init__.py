"""Fine-tune a sequence-to-sequence model on conala_bodies, and decode with it."""
