"""The full-screen game. It holds no game logic, and shows all text as text, never as markup."""
