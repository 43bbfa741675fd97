"""A conversation whose bookings go to your own function."""

from uniconv_hf import Agent, Booking, BookingRefused, BookingRequest

reservations: dict[str, str] = {}


def book(request: BookingRequest) -> Booking:
    if request.slots.get("bookday") == "monday":
        raise BookingRefused("They are closed on Mondays.")
    reference = reservations.setdefault(request.idempotency_key, f"R{len(reservations) + 1:04d}")
    return Booking(reference)


chat = Agent.from_pretrained(book=book).conversation()
for message in (
    "A cheap Italian place in the centre, please.",
    "Book it for two at 7pm on Monday.",
    "How about Tuesday instead?",
):
    print(f"> {message}\n{chat.say(message).reply}")
print(f"Reservations made: {len(reservations)}")
