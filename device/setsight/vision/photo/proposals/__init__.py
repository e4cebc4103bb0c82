"""Where cards may be. Each cue is one file, and the classifier judges what they propose."""
