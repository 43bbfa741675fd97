# Run these with `uniconv test examples/bistro/conversations.yaml`. Nothing is booked.
database: .
today: 2027-01-04
contact: [name]
conversations:
  - name: a step-free table in the front room
    turns:
      - say: A step-free table in the front room, please.
        rows: [Window table, Fireside table]
        never: Gallery

  - name: a booking is made, and then moved
    turns:
      - Book the window table for two tomorrow at 7pm
      - Aoife O'Brien
      - say: "Yes"
        words: [Tuesday 5 January, TEST1]
        bookings:
          - {what: Window table, people: 2, date: 2027-01-05, time: "19:00", contact name: Aoife O'Brien}
      - Make it 8pm instead
      - say: "Yes"
        bookings:
          - {what: Window table, date: 5 January 2027, time: 8pm}
