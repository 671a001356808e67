"""The pages of a ladder, and what its authors may do over HTTP."""
