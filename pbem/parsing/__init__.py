"""How people type keywords, names, numbers, dates and forms. The office and the games share it."""
