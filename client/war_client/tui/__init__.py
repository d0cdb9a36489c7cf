"""The full-screen client. Screens only draw the view and send commands."""
