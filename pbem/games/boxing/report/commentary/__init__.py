"""The sports reporter: headlines and stories, each chosen from phrases that the facts bear out."""
