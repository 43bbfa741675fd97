"""What has been booked."""
