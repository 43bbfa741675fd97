# A small restaurant whose guests choose a table. From the repository's root:
#
#   uniconv chat --database examples/bistro --ledger bookings.sqlite --contact name,phone
format_version: 2
domains:
  table:
    table: tables
    nouns: [table]
    key: table
    booking: [people, date, time]
    slots:
      people: {maximum: 8}
      date: {maximum: 60}
      time: {minimum: "12:00", maximum: "21:30", earliest: "11:00"}
      step_free: {words: [wheelchair access]}
