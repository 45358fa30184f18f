"""The report page, and the commands that check, record and compare runs. It knows no paper."""
