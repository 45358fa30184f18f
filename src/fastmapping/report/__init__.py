"""Claims, figures and the HTML page. It reads what the other stages wrote, and runs no model."""
