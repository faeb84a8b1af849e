"""How people type keywords, names, numbers and dates. The office and the games share it."""
