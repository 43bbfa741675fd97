# Each service's length, who does it, their days, the opening hours and the closed dates are inferred from the sheets.
format_version: 3
domains:
  service:
    nouns: [service, appointment]
    booking: [date, time]
