"""The engine that gives each claim its verdict. It knows no paper."""
