# The test split of benchmarks/understanding.py, whose `Case` explains the fields. Today is Monday 4 January 2027.
# Model-written and model-labelled, without sight of the training phrasings. Report on it; never train or tune on it.

unasked:
- after: &thai ["Can you find me a Thai restaurant in the west?"]
  say: |
    Would they be able to fit 6 of us in on Saturday at 8pm?
    is it usually busy on a thursday at 7:30pm? we'd be 3
    Any idea if a table for two is still going on Sunday at 1pm
    Just checking availability for now: Wednesday, 18:30, five people.
    Do I even need to reserve for 2 on Tuesday at 6pm?
    How far ahead would one have to book for 8 people on Saturday at 7pm?
    What's the deposit on a booking for six on Friday at 8pm?
    Let's say, hypothetically, 3 of us came on Monday at 7pm
    If I were to reserve for five on Thursday at 20:00, would we get the window?
    Imagine it's Saturday, 9pm, and I want a table for 2. What are my chances?
    reserve it for 2 on sunday at 6pm... actually scratch that
    Table for 3, Wednesday, 7pm. Hang on, ignore that, wrong week.
    Book us in for Saturday 8pm, 5 people. Oh, hold that thought, my phone's ringing.
    We're going to chance it as walk-ins, Thursday 6pm, three of us.
    I'll ring them myself about a table for 6 on Sunday at 2pm.
    My wife reserved a table there yesterday for 2 on Saturday at 7pm.
    We've got a reservation there for five on Tuesday at 8pm, I only wanted to check the area.
    Last Saturday I booked it for 3 at 7pm and the service was dreadful
    My boss keeps telling me to reserve for 8 on Wednesday at 1pm. I'd rather not.
    Tom texted "book it for 2 on Sunday at 7pm" but he always changes his mind
    Reserve for 3 on Thursday at 7pm provided they're wheelchair accessible.
    As long as they do halal, book 5 of us for Saturday at 6pm
    Book Sunday 1pm for 6 unless it's more than 20 quid a head.
    Please do not reserve anything for the 2 of us on Tuesday at 7pm.
    dont book yet but its 5 ppl saturday 8pm
    No need for a reservation, it's only 2 of us on Monday at noon
    I'm torn about booking for 3 on Wednesday at 7pm.
    I might book it later on for six, Saturday at 19:30.
    Remind me tomorrow to book it for 2 on Sunday at 8pm.
    Cancel my table for 5 on Thursday at 7pm.
    How would I go about booking for 3 on Saturday at 6pm?
    Draft a text to my friends saying table for 6, Sunday, 7pm
    Should I book for two on Wednesday at 8pm or is that overkill?
    I wish I could book it for 2 on Saturday at 8pm, but I'm broke.
    Who said anything about booking for 3 on Monday at 7pm?
    Put "dinner for 5, Thursday 7pm" in my calendar
    Once I get paid I'll reserve it for 2 on Saturday at 7pm.
    What would happen if I booked for 6 on Sunday at 7pm and only half came?
    Is the kitchen still open at 10pm on Tuesday for a party of 3?
    I was going to book for 5 on Saturday at 8pm but the party's off.
- after: &greek ["What do you know about Ithaca Taverna?"]
  say: |
    have they got space wednesday 8pm for seven
    Can they cope with a group of 8 on a Sunday at 12:30?
    I wonder whether Monday at 6pm for two would be quiet.
    Before I commit, is Thursday 19:00 free for 3?
    Do they take reservations for 2 on Saturdays at 9pm, or is it first come first served?
    Roughly what would dinner for 5 on Tuesday at 7pm set us back?
    Say we were six, Saturday, 7pm. Would that be a set menu?
    In theory, could a person get a table for 3 on Sunday at 8pm?
    Get me a table for 2 on Monday at 8pm. Nah, never mind.
    Book Ithaca Taverna for 20:00 Thursday, 6 people. Just kidding!
    make a reservation for 3 tuesday 7pm -- sorry that was meant for my assistant, not you
    The hotel concierge is booking it for us, 2 people, Wednesday at 7pm.
    It's all sorted already: five people, Saturday, 8pm.
    Did you book it for 3 on Thursday at 6pm?
    Why would you reserve a table for 2 on Sunday at 7pm? I never asked
    According to Priya we should book for 6 on Monday at 7pm. Jury's still out.
    Their website says "Book now for 2, Tuesday 6pm", is that an offer of some sort?
    If there's a terrace, reserve for 2 on Saturday at 1pm, otherwise leave it.
    Only book the 3 of us for Wednesday at 8pm if dogs are allowed
    Wait until I've heard from Sam before you book for 5 on Sunday at 6pm.
    Whatever you do, no booking for 6 on Thursday at 9pm.
    I'd prefer you didn't reserve the table for two on Saturday at 7pm
    We no longer want the table for 3 on Monday at 8pm.
    Saturday at 7pm for 5 is out of the question
    thinking out loud here, 2 people, tuesday, 7pm maybe
    We ate there on Sunday at 1pm, 6 of us, lovely lamb
    My book club of 7 meets on Wednesday at 6pm so I'm just gathering ideas.
    How do you say "book a table for two on Saturday at 8pm" in Greek?
    Oh sure, book it for 8 on Monday at 11pm, as if anyone would come
    I tried to reserve for 3 on Saturday at 7pm and they said they were full.
    Is it cheaper to book for 5 on Tuesday at 5pm than at the weekend?
    I'd like takeaway for 2, collecting on Thursday at 7pm.
    Tell me what you'd need from me to book 3 on Sunday at 7pm, but go no further.
    I can't decide between booking for 2 on Monday at 7pm and cooking at home.
    A colleague wants to know if 6 people can eat there Wednesday at 1pm. She'll arrange it herself.
- after: &guest ["I'd like a moderately priced guesthouse in the north with parking."]
  say: |
    Have they any vacancies for 2 people, 3 nights from Thursday?
    What would the total be for three guests for two nights starting Saturday?
    how much for 1 person 5 nights from monday
    Could you check whether there's a room for 2 from Sunday for 4 nights? Only check.
    Is there a discount if 5 of us stay 3 nights from Tuesday?
    Supposing we took it for 2 nights from Wednesday, 3 adults, is breakfast included?
    Were I to book 2 people for a week from Saturday, could I cancel later?
    Reserve 3 nights from Monday for 2 people. Hmm, no, leave it for now.
    book for 6 people 2 nights from thursday. WAIT. stop
    We'll sort the room out at the front desk, 2 of us, Sunday, 2 nights.
    I'm going to book it through my work portal, 1 person, 3 nights from Tuesday.
    I've paid for 2 nights there from Saturday for 3 people already.
    We stayed there last year, 2 adults, 4 nights from a Monday.
    Mum reckons I should book 3 nights from Wednesday for the 2 of us. I have my doubts.
    Book 2 people, 2 nights from Sunday, on condition that the room is on the ground floor.
    If it's under 80 a night then reserve it for 3 people for 2 nights from Thursday
    Assuming they allow cats, book 1 person for 4 nights from Monday. Not otherwise.
    I'm not asking you to book, but we'd be 2 people for 5 nights from Tuesday.
    Hold off on reserving the 3 nights from Saturday for 2.
    We won't be needing the room for 3 people for 2 nights from Wednesday
    We're toying with 2 nights from Sunday for 2 people.
    Perhaps I'll reserve for 2 people, 3 nights from Monday, perhaps not.
    Please call off the booking for 5 people, 2 nights from Thursday.
    Is it too late to book 2 nights from Tuesday for 2 guests, generally speaking?
    Just give me a quote: 3 adults, 3 nights, arriving Saturday.
    Note down for later that it's 2 people for 4 nights from Wednesday.
    My leave isn't approved, so no booking for 2 people for 3 nights from Sunday just yet.
    What time is check-in for 2 people arriving Monday for 2 nights?
    Would you recommend booking it for 3 people for 2 nights from Saturday?
    I nearly booked it for 2 for 6 nights from Thursday, glad I didn't.
- after: &inn ["Is Pendale Inn any good?"]
  say: |
    any rooms left for 3 people 2 nights from sunday?
    I'm curious what 4 nights from Monday for two would come to.
    Does a stay of 2 nights from Saturday for 2 people need a credit card?
    Pretend I've asked for 5 people, 3 nights from Tuesday. What do you say next?
    What if it was 1 person for 2 nights from Wednesday?
    Put us down for 2 nights from Thursday, 2 people. On second thoughts, don't.
    Book Pendale Inn for 3 guests for 3 nights from Monday, or rather, let me sleep on it.
    Our travel agent has reserved it for 2 people for 4 nights from Sunday.
    Can you confirm whether I have a booking for 2 people for 2 nights from Saturday?
    The email from the bride says to book 2 nights from Thursday for 2, but we may not go
    Reserve it for 2 people for 3 nights from Tuesday so long as there's a pool
    Book 1 person for 2 nights from Monday only after I give the go-ahead.
    Under no circumstances book that for 6 people for 2 nights from Saturday.
    I never said to reserve 3 nights from Wednesday for 2 people
    Instead of booking 2 nights from Sunday for 3 people we're staying with my aunt.
    There's no point booking for 2 people for 1 night on Thursday.
    Next month I'll be back to book 3 nights from a Monday for 2 people.
    Somebody booked 5 nights from Tuesday for 2 people on my card and I want a refund
    Compare the price for 2 people, 2 nights from Saturday with other places.
    I'd have booked it for 3 people for 2 nights from Sunday if it had been cheaper.
    still shopping around, 2 adults 3 nights from wed
    Which website lets me book it for 2 people for 2 nights from Monday?
    Is a reservation for 7 people for 3 nights from Thursday even allowed?
    My parents are the ones staying, 2 people, 4 nights from Saturday, and they do their own booking.
    Email me the details for 2 guests, 2 nights from Tuesday so I can think it over.
- after: &rail ["I need a train from Alder Cross to Wrenmouth on Thursday, leaving after 10:30."]
  say: |
    How much for two adults?
    whats the fare for 5 people on that one
    Are there still 4 seats on it?
    Would 6 tickets get us a group discount?
    Give me the total for 2 tickets.
    If I bought 4 tickets, could we sit together?
    Let's imagine I needed seats for 7.
    Get me 2 tickets. No, sorry, forget it.
    Book 4 seats - actually hang on, let me ask the others
    We'll buy our 5 tickets at the station.
    I've got 2 tickets for that train already.
    The three of us have season passes so no tickets needed.
    My brother told me to get 4 tickets, though I think he's driving.
    Book 2 seats if bikes are allowed on board.
    Reserve 5 tickets, but only if they're refundable
    Don't buy the 2 tickets.
    I'm not ready to book the 4 seats.
    We may want 6 tickets, I'll let you know.
    I need a refund on 2 tickets.
    Can 2 people travel on one railcard?
    Do I have to book in advance for 5 people?
    Is it worth reserving 2 seats or will it be empty?
    I bought 4 tickets last week and the train never came
    Where at the station can I buy 2 tickets?
    My secretary will book the 2 seats.
    just pricing it up for 8 passengers
    Two friends are on that train and I'm meeting them off it.
    How long could I leave it before booking 4 tickets?
    No tickets for the 2 of us, thanks, only the times.
    I lost my 2 tickets, what do I do
- say: |
    How much is a taxi from Da Ugo to Pendale Inn at 10pm?
    How long would a cab take from Marwick Towers to Phoenix Wok, leaving at 18:00?
    Are there any taxis around at 5am from Kilfield Inn to Tolvey Airport?
    Is it hard to get a cab from Penshaw Vaults to Dunstow Rooms at 2am?
    If I took a taxi from Izmir Grill to Oakcroft Inn at 9:30pm, could I pay by card?
    Hypothetically, a cab from Yardale Inn to Marcombe Tower at 11am.
    Get me a taxi from Silk Wok to Bramdale Inn at 8pm. Oh wait, Dan's giving me a lift.
    cab from Wild Radish to Larkstow Inn at 22:00 - no, cancel that
    We'll walk from Ithaca Taverna to Caldgate House at 9pm rather than take a taxi.
    I've already got a taxi from Pendale Inn to Baan Krabi at 7pm.
    I took a cab from Limpet Shack to Glenfield Court at 11pm and left my scarf in it.
    My friend says I should order a taxi from Oakwick Manor to Clove Palace at 6pm, but it's so close.
    Order a cab from Marbourne Inn to Gosgate Stage at 7pm only if it's under a tenner.
    If it's raining, I'll want a taxi from Fernhurst Woods to Kilfield Inn at 4pm.
    Do not send a taxi from Yuzu Sushi to Oakcroft Inn at 10pm.
    No cab needed from Dunshaw Inn to Da Pietro at 19:00.
    Cancel the taxi from Marwick Towers to Thornstow Gallery at 10am.
    I may need a taxi from Peony Wok to Yardale Inn at 9pm, not certain yet.
    My taxi from Larkstow Inn to Ferngate Arena at 3pm hasn't turned up.
    Should I take a taxi or the bus from Bramdale Inn to Gosgate Stage at 6pm?
    I'll flag down a cab myself from Jade Pavilion to Pendale Inn at 10pm
    Would a taxi leaving Kilfield Inn at 17:00 reach Baan Isaan in time?
    I drive a taxi and have a pickup from Oakcroft Inn to Silk Wok at 8pm, what's the address?
    The hotel is arranging our cab from Glenfield Court to Café Colette at 7:30pm.
    Remind me to call a taxi from Da Ugo to Dunshaw Inn at 9pm.
    Is Phoenix Wok full on Saturday at 8pm for a party of 6?
    I have a table at Peony Wok for 2 on Sunday at 7pm. What's their postcode?
    Don't book Izmir Grill for 3 on Monday at 6pm, I just want the phone number.
    We were thinking of maybe trying Wild Radish, 5 of us, Thursday 7pm, nothing definite.
    Book Silk Wok for 2 on Tuesday at 8pm if and only if they have high chairs.
    I cancelled Da Pietro for 6 on Saturday at 7pm this morning.
    What does Marwick Towers charge for 2 people for 3 nights from Monday?
    I'm booked into Kilfield Inn for 2 nights from Wednesday, 1 person. Does it have wifi?
    My partner wanted me to reserve Yardale Inn for 2 people for 2 nights from Saturday and I said no.
    Reserve Oakwick Manor for 2 people for 3 nights from Sunday. Sorry, no, that's way over budget.
    Would Dunstow Rooms have space for 3 people for 4 nights from Tuesday?
    What do 2 tickets cost on the train from Wrenmouth to Market Fenby on Monday after 9am?
    I already hold 4 tickets from Kestrel Bay to Wrenmouth on Sunday after 2pm.
    I don't want to book, only to see trains for 2 from Wrenmouth to Alder Cross on Saturday after 11am.
    Book me a table for 2 on Saturday at 8pm somewhere, but show me the place first.
- after: ["Got any cheap Chinese places in the east?"]
  say: |
    Book a table for 3 on Thursday at 7pm is what I'd say if I had any friends here.
    "Reserve for 2, Saturday, 8pm" - would that be the right way to phrase it?
    The app won't let me book for 5 on Sunday at 6pm, any idea why?
    We reserve for 6 every Tuesday at 7pm at our local, so this is purely curiosity.
    Booked! 2 of us, Wednesday, 8pm. Did it over the phone.
    Book for 3 on Monday at 7pm? In this economy?
    I'm reviewing the place, and I gather they seat 8 on Saturdays at 6pm.
    Please could you avoid making a reservation for 2 on Sunday at 1pm.
    Neither Thursday at 7pm nor Saturday at 7pm suits the 5 of us.
    I dreamt I'd booked it for 6 on Friday at 9pm lol
    Pending my babysitter's answer, it would be 2 on Saturday at 8pm.
    Reserve for 3 on Tuesday at 6pm. Belay that.
    Would you be cross if I booked for 2 on Monday at 8pm and then didn't show?
    can i get away without booking, 2 ppl wed 6pm
    Book a table for 5 on Thursday at 8pm. Not now though, next week when I ask.
    They refused my booking for 7 on Sunday at 7pm.
    Our anniversary is Saturday and the 2 of us land at 6pm.
    Failing all else we could do 3 people on Wednesday at 7pm, but keep looking.
    Table for 2 on Friday at 8pm: available or not? Don't hold it.
    It's up to Marta whether we book for 6 on Sunday at 1pm.
# The details were given earlier, with no request.
- after: ["What do you know about Ithaca Taverna?", "No booking for now, but it'd be 5 people on Sunday at 7pm."]
  say: |
    Which street is it on?
    Cheers, that's useful.
    Make that 6 people, still just planning.
    Possibly Saturday, come to think of it.
    Is it pricey?
    I'm also after a guesthouse in the east.
    Right, I'll go and talk to them.
    Could I have the phone number so I can book it?
    lovely
# A booking was asked for, and withdrawn.
- after: ["Is Pendale Inn any good?", "Book it for 2 people from Wednesday.", "Actually, don't book anything."]
  say: |
    It would have been 3 nights.
    Out of interest, what's the rate for 2 nights?
    We're in town for 4 nights, so what is there to see?
    We'll camp for the 2 nights instead.
    Maybe next year, for 5 nights.
    My conference lasts 3 days, by the way.
    Does it have wifi?
    Thanks anyway.
    Yes, I'm sure, no booking.
# The agent has proposed a booking.
- after: &proposed_table ["Is there a Korean restaurant in the west?", "Is it available for 3 people on Sunday at 6pm?"]
  say: |
    no
    Not yet.
    hmm
    Let me check with the others first.
    Maybe.
    Yes, but only if they have a vegan menu.
    yes... actually no
    What's the address?
    Yeah, no, I don't think so.
    Okay, I'll think about it.
    Sure, in a bit, first tell me the phone number
    I was only asking.
    Thanks, that's all I needed to know.
    Right, and is it expensive?
    I'll do it myself, thanks
    Would I be charged if I said yes?
    Good to know.
    Please don't.
    My husband says yes but I'm not convinced
    ok bye
    Is there anywhere else?
    I can't say yes until tonight.
- after: &proposed_room ["I'm looking for a cheap guesthouse in the west for 2 people, 3 nights from Tuesday."]
  say: |
    nope
    Hold on a sec.
    How much would that be?
    Sounds nice, but I want to see some others.
    Yes if breakfast is included
    Go ahead. No! Wait!
    I'd love to but I can't afford it right now.
    Does it have parking?
    Probably not
    Great, I'll pass that on to my wife.
    Ask me again tomorrow.
    Can I still cancel afterwards?
    I've just booked it on their website.
    absolutely not
    Fine, but don't confirm anything until I say.
    Yes that's the right area, but no booking please
    Book it? I haven't even seen photos.
    idk
- after: &proposed_seats ["Find me a train from Wrenmouth to Tolvey Airport on Saturday after 8am.", "Is there space for 2 people?"]
  say: |
    No thank you.
    When does it get in?
    I'd rather pay on the day.
    Yes please, oh hang on, wrong day
    Only if it's direct.
    ok and what's the price
    Later.
    Leave it with me.
    Sure, if my flight isn't moved. I'll know tomorrow.
    I didn't ask you to book.
    Cool, just wanted to know
    Yesterday it was cheaper.
# The agent has asked for a last detail.
- after: &no_time ["Can you find me a Thai restaurant in the west?", "Please reserve it for 5 people on Saturday."]
  say: |
    Forget it, 7pm is the only time we can do and Jo can't make it.
    Are they open at 9pm?
    I'll tell you the time after my 3pm meeting.
    8pm, but don't book until I've confirmed with the rest
    Not 6pm, that's for sure.
    7pm if they have a private room, otherwise no
    Would 8:30pm be noisy?
    Actually we've just reserved elsewhere for 7pm.
    maybe 7pm? not sure, let me ask
    7pm. No, scrap the whole thing.
    Never mind, we'll wander in around 6pm.
    Is happy hour over by 7pm?
- after: &no_nights ["Is Pendale Inn any good?", "Book it for 2 people from Wednesday."]
  say: |
    What would 3 nights cost?
    Is there a minimum of 2 nights?
    It was going to be 4 nights but the trip's been called off.
    3 nights, though hold fire for now
    Could be 2 nights, I need to look at my diary.
    5 nights provided there's a gym
    Definitely not 7 nights.
    Stop, my wife has booked us 3 nights already.
    Do you get a better rate for 6 nights?
    2 nights. Ugh, no, cancel all this.
- after: &no_seats ["I need a train from Alder Cross to Wrenmouth on Thursday, leaving after 10:30.", "Book that train for me and my colleagues."]
  say: |
    How much would it be for 4?
    There are 5 of us but we've decided to drive.
    3, but wait before you pay
    Do 2 children count?
    Possibly 6, I'll get back to you
    4 tickets if there's a buffet car
    None, it turns out the office bought all 3.
    2. Actually don't.
- after: &no_pickup ["I need a cab from Izmir Grill to Kilfield Inn."]
  say: |
    Is it dearer after 11pm?
    We finish at 10pm but we'll walk after all.
    Don't bother, there's a bus at 9:15pm.
    10pm, only if it can take a wheelchair
    No idea yet, could be 9pm, I'll come back to you.
    Do they even run at 1am?
    9pm. Hmm, no, leave it.
    My friend has ordered one for 10:30pm now.
    How long is the wait around 8pm?
    Not at 7pm anyway.

requests:
- after: *thai
  domain: restaurant
  say:
    "Book a table for 6 on Saturday at 8pm.": 6, saturday, 20:00
    "Please reserve it for two people on Sunday at 1pm": 2, sunday, 13:00
    "can u book it for 3 thursday 7:30pm": 3, thursday, 19:30
    "Great, I'd like a reservation for five at 18:30 on Wednesday.": 5, wednesday, 18:30
    "Could you get us a table there on Tuesday at 6pm? There are 2 of us.": 2, tuesday, 18:00
    "Table for 8, Monday, 19:00, please.": 8, monday, 19:00
    "Sounds good. Put us down for Saturday at 7pm, party of 3.": 3, saturday, 19:00
    "Let's book it. Sunday, 12:30, six people.": 6, sunday, 12:30
    "I want to reserve for 2 tomorrow at 8pm": 2, tuesday, 20:00
    "Make a booking for seven people this Thursday at 6:45pm, thanks!": 7, thursday, 18:45
    "Would you mind booking it for 5 on Wednesday at 8pm?": 5, wednesday, 20:00
    "BOOK IT FOR 2 PEOPLE SATURDAY 9PM": 2, saturday, 21:00
    "It's my mum's birthday, so please reserve a table for 6 on Sunday at 2pm.": 6, sunday, 14:00
    "Go ahead and book for 3 at noon on Monday.": 3, monday, 12:00
    "No need to look further, book it for 2 on Thursday at 7pm.": 2, thursday, 19:00
    "I can't wait! Reserve it for 5 people, Saturday at 6pm.": 5, saturday, 18:00
    "yes please, 3 people on wednesday at 17:45": 3, wednesday, 17:45
    "I'll take a table for one on Tuesday at 1:15pm.": 1, tuesday, 13:15
- after: *greek
  domain: restaurant
  say:
    "Reserve a table there for 2 on Monday at 8pm.": 2, monday, 20:00
    "I need it booked for Thursday at 19:15 for six.": 6, thursday, 19:15
    "pls book 4 ppl sunday 6pm": 4, sunday, 18:00
    "Can I book a table for three on Saturday at 1pm?": 3, saturday, 13:00
    "Perfect, get me a reservation on Friday at 8:30pm for 2 people.": 2, friday, 20:30
    "Book me and my wife in for Wednesday at 7pm.": 2, wednesday, 19:00
    "We'd like to book for Tuesday evening at 7pm, 5 adults.": 5, tuesday, 19:00
    "Be sure to reserve it for 7 on Sunday at 5pm.": 7, sunday, 17:00
    "The other place was full, so book this one for 3 on Friday at 6pm please.": 3, friday, 18:00
    "If you could book it for 2 on Saturday at 9pm, that'd be lovely.": 2, saturday, 21:00
    "Kindly arrange a table for eight on Thursday at 12:00.": 8, thursday, 12:00
    "ok book it, tonight at 8pm, 2 people": 2, monday, 20:00
- domain: restaurant
  say:
    "Book Phoenix Wok for 6 people on Saturday at 8pm.": {where: name=Phoenix Wok, books: "6, saturday, 20:00"}
    "I'd like to reserve a table at Izmir Grill for 3 on Monday at 6pm.": {where: name=Izmir Grill, books: "3, monday, 18:00"}
    "hi, please book wild radish thursday 7pm for five": {where: name=Wild Radish, books: "5, thursday, 19:00"}
    "Can you get me a table for 2 at Da Pietro on Sunday at 13:30?": {where: name=Da Pietro, books: "2, sunday, 13:30"}
    "Reservation for 4 at The Salty Oyster please, Wednesday 8:15pm.": {where: name=The Salty Oyster, books: "4, wednesday, 20:15"}
    "Tuesday at 7pm, two people, Yuzu Sushi. Please book that.": {where: name=Yuzu Sushi, books: "2, tuesday, 19:00"}
    "Good morning! Could you reserve Maison Gaspard for seven people on Friday at 12:45?": {where: name=Maison Gaspard, books: "7, friday, 12:45"}
    "I want to book Limpet Shack for 3 tomorrow at 6:30pm": {where: name=Limpet Shack, books: "3, tuesday, 18:30"}
- after: *guest
  domain: hotel
  say:
    "Book it for 2 people for 3 nights from Thursday.": 2, thursday, 3
    "Please reserve two nights starting Saturday for three guests.": 3, saturday, 2
    "book 1 person 5 nights from monday": 1, monday, 5
    "That'll do nicely. Can you book us in from Sunday for 4 nights? We're 2 adults.": 2, sunday, 4
    "I'd like to make a reservation for 5 people, arriving Tuesday, staying 3 nights.": 5, tuesday, 3
    "Get me a room there for one night on Wednesday, 2 people.": 2, wednesday, 1
    "We'll take it: 6 people, 2 nights, checking in Friday.": 6, friday, 2
    "Could you please book it for four people and two nights beginning on Monday?": 4, monday, 2
    "Reserve it just for me, 3 nights from tomorrow.": 1, tuesday, 3
    "Our flat's being painted, so book it for 2 people for 5 nights from Saturday.": 2, saturday, 5
    "Yes, book it. Thursday, 2 nights, 3 people.": 3, thursday, 2
    "I don't mind the stars, just book it for 2 people for 2 nights from Sunday.": 2, sunday, 2
- after: *inn
  domain: hotel
  say:
    "Reserve it for 3 people for 2 nights from Sunday please.": 3, sunday, 2
    "I want to book 4 nights from Monday for two people": 2, monday, 4
    "Lovely, make the booking: 2 guests, Saturday, 1 night.": 2, saturday, 1
    "can you book that for 5 ppl, 3 nights, starting tuesday": 5, tuesday, 3
    "Book a room for 1 person from Wednesday for six nights, thank you.": 1, wednesday, 6
    "Let's go with that one. Please book 2 people in for 2 nights on Thursday.": 2, thursday, 2
    "I need a booking there for 7 people for 3 nights from Friday.": 7, friday, 3
    "Book it from Monday to Thursday for 2 people.": 2, monday, 3
    "Why not, book it for 4 people for 2 nights from Saturday.": 4, saturday, 2
    "Please secure us a room for 3 nights from Sunday, 2 adults.": 2, sunday, 3
- domain: hotel
  say:
    "Book Marwick Towers for 2 people for 3 nights from Monday.": {where: name=Marwick Towers, books: "2, monday, 3"}
    "I'd like to reserve a room at Kilfield Inn for one person, 2 nights from Wednesday.": {where: name=Kilfield Inn, books: "1, wednesday, 2"}
    "please book yardale inn, saturday, 4 nights, 3 people": {where: name=Yardale Inn, books: "3, saturday, 4"}
    "Could you book five of us into Oakwick Manor for two nights starting Sunday?": {where: name=Oakwick Manor, books: "5, sunday, 2"}
    "Hello, I need a reservation at Dunstow Rooms for 2 guests for 5 nights from Tuesday.": {where: name=Dunstow Rooms, books: "2, tuesday, 5"}
    "Reserve 1 night at Caldgate House on Friday for 4 people.": {where: name=Caldgate House, books: "4, friday, 1"}
    "We want to book Glenfield Court from Thursday for 3 nights. 6 adults.": {where: name=Glenfield Court, books: "6, thursday, 3"}
- after: *rail
  domain: train
  say:
    "Book 2 tickets please.": 2
    "Yes, reserve five seats on it.": 5
    "get me 4 tickets": 4
    "I'll take one ticket.": 1
    "Could you book that train for 6 people?": 6
    "That works. Please make a booking for three.": 3
    "I'd like to buy 7 tickets for that one.": 7
    "Book it for me and two colleagues.": 3
    "Two seats on that train, please.": 2
    "The car's broken down, so book it for 4 people.": 4
    "go ahead and reserve for 8 passengers": 8
    "Can I get 2 tickets for it please?": 2
- after: ["Any trains on Sunday from Kestrel Bay to Wrenmouth that arrive by 15:00?"]
  domain: train
  say:
    "Please book it for 3 people.": 3
    "Brilliant, book 5 tickets.": 5
    "Reserve a seat for just me.": 1
    "We need 2 tickets, please book them.": 2
    "book for six thx": 6
    "Would you book four seats on that for us?": 4
    "Don't bother with other times, book that one for 2.": 2
    "Put me down for 3 tickets.": 3
- domain: taxi
  say:
    "Book a taxi from Da Ugo to Pendale Inn at 10pm.": Da Ugo, Pendale Inn, 22:00
    "I need a cab from Marwick Towers to Phoenix Wok, leaving at 18:00.": Marwick Towers, Phoenix Wok, 18:00
    "Can you get me a taxi to Marcombe Tower from Yardale Inn at 11am?": Yardale Inn, Marcombe Tower, 11:00
    "taxi from silk wok to bramdale inn 8:30pm please": Silk Wok, Bramdale Inn, 20:30
    "Please order a cab from Oakwick Manor to Clove Palace, arriving by 19:00.": Oakwick Manor, Clove Palace, -, 19:00
    "Send a taxi to pick me up at Limpet Shack at 22:15 and take me to Glenfield Court.": Limpet Shack, Glenfield Court, 22:15
    "I'd like a taxi from Kilfield Inn to Gosgate Stage. I have to be there by 7:15pm.": Kilfield Inn, Gosgate Stage, -, 19:15
    "Could you arrange a taxi at 9:45am from Larkstow Inn to Thornstow Gallery?": Larkstow Inn, Thornstow Gallery, 09:45
    "Call me a cab from Jade Pavilion to Dunstow Rooms for 21:00.": Jade Pavilion, Dunstow Rooms, 21:00
    "We need a taxi leaving Fernhurst Woods at 4pm, going to Oakcroft Inn.": Fernhurst Woods, Oakcroft Inn, 16:00
    "I don't fancy walking, so book a taxi from Peony Wok to Yardale Inn at 9:30pm.": Peony Wok, Yardale Inn, 21:30
    "Reserve a taxi from Dunshaw Inn to Da Pietro to arrive by 20:00": Dunshaw Inn, Da Pietro, -, 20:00
    "Hi there, I want a cab from Marbourne Inn to Ferngate Arena at 14:30, thanks.": Marbourne Inn, Ferngate Arena, 14:30
    "get us a taxi from Wild Radish to Caldgate House at 11pm": Wild Radish, Caldgate House, 23:00
    "Please book a taxi for 17:20 from Elmdale Tower to Baan Krabi.": Elmdale Tower, Baan Krabi, 17:20
- {after: *no_time, domain: restaurant, say: {"7:30pm please": "5, saturday, 19:30", "Make it 20:00.": "5, saturday, 20:00"}}
- {after: *no_nights, domain: hotel, say: {"Three nights.": "2, wednesday, 3", "for 2 nights please": "2, wednesday, 2"}}
- {after: *no_pickup, domain: taxi, say: {"Pick me up at 10pm.": "Izmir Grill, Kilfield Inn, 22:00"}}
- {after: *proposed_table, domain: restaurant, say: {"Yes, go ahead and book that.": "3, sunday, 18:00"}}
- {after: *proposed_room, domain: hotel, say: {"Please do.": "2, tuesday, 3"}}
- {after: *proposed_seats, domain: train, say: {"yep, book them": 2}}

range:
- domain: hotel
  say:
    "I need somewhere to stay with at least 3 stars.": stars>=3
    "any guesthouses rated higher than 3 stars?": type=guesthouse & stars>3
    "A hotel in the north, 2 stars max.": area=north & stars<=2
    "Looking for a 4+ star place to stay in the west": area=west & stars>=4
    "Find me a cheap hotel with fewer than three stars.": pricerange=cheap & stars<3
    "Hotel with parking, minimum four stars please": parking=yes & stars>=4
    "I want a guesthouse in the south, three stars and up.": type=guesthouse & area=south & stars>=3
    "A place to stay with no more than 1 star is fine.": stars<=1
- domain: attraction
  say:
    "What attractions cost less than £4 to get in?": entrancefee<4
    "I'd like a museum that's 4 pounds or less.": type=museum & entrancefee<=4
    "Something to visit in the centre for no more than 2 pounds": area=centre & entrancefee<=2
    "Are there any theatres where entry is over £3?": type=theatre & entrancefee>3
    "swimming pool, up to 3 quid entry": type=swimming pool & entrancefee<=3
    "I want to see a college with admission below five pounds.": type=college & entrancefee<5
- after: &east_stay ["I need a place to stay in the east."]
  domain: hotel
  given: area=east
  say:
    "It has to be better than 3 stars.": stars>3
    "nothing below four stars": stars>=4
    "Three stars at the most.": stars<=3
- after: &west_sights ["What attractions are there in the west?"]
  domain: attraction
  given: area=west
  say:
    "My budget is 5 pounds tops.": entrancefee<=5
    "Only ones cheaper than £3.": entrancefee<3
- after: &route ["I need a train from Wrenmouth to Kestrel Bay on Tuesday."]
  domain: train
  given: &on_route departure=Wrenmouth & destination=Kestrel Bay & day=tuesday
  say:
    "No earlier than 4pm for the departure.": leaveat>=16:00
    "It should get in no later than 11:30.": arriveby<=11:30
    "anything from 18:30 onwards": leaveat>=18:30

two_ends:
- after: *route
  domain: train
  given: *on_route
  say:
    "Leaving between 9am and noon.": leaveat>09:00 & leaveat<12:00
    "I want to set off after 13:00 but before 16:30.": leaveat>13:00 & leaveat<16:30
    "It must depart before 8am.": leaveat<08:00
    "I'd like to arrive after 6pm.": arriveby>18:00
    "arriving sometime between 10:00 and 13:00": arriveby>10:00 & arriveby<13:00
    "Departing any time from 5pm to 8pm": leaveat>17:00 & leaveat<20:00
    "Leave after 7am and get there by 11am.": leaveat>07:00 & arriveby<11:00
    "I have to be out of Wrenmouth by 10:30 at the latest.": leaveat<10:30
    "something in the 14:00-17:00 window": leaveat>14:00 & leaveat<17:00
    "I don't want to get in before 3pm.": arriveby>15:00
- domain: train
  given: departure=Alder Cross & destination=Wrenmouth & day=saturday
  say:
    "Train from Alder Cross to Wrenmouth on Saturday, departing between 10:30 and 14:30.": leaveat>10:30 & leaveat<14:30
    "Is there a Saturday train from Alder Cross to Wrenmouth that goes earlier than 9am?": leaveat<09:00
    "saturday, alder cross to wrenmouth, between 6 and 9 pm": leaveat>18:00 & leaveat<21:00
    "I need a train to Wrenmouth from Alder Cross on Saturday that arrives later than 20:00.": arriveby>20:00
    "On Saturday I need a train from Alder Cross to Wrenmouth, getting in after 11am but by 2pm.": arriveby>11:00 & arriveby<14:00
- domain: hotel
  say:
    "A place to stay with between 2 and 4 stars.": stars>=2 & stars<=4
    "guesthouse, 1-3 stars": type=guesthouse & stars>=1 & stars<=3
    "I want a hotel in the south with at least 2 stars but no more than 4.": area=south & stars>=2 & stars<=4
    "Find me a hotel rated from two to three stars in the centre.": area=centre & stars>=2 & stars<=3
- domain: attraction
  say:
    "An attraction that costs between 3 and 6 pounds.": entrancefee>3 & entrancefee<6
    "Any museums with entry over £3 but under £5?": type=museum & entrancefee>3 & entrancefee<5
    "Things to see in the centre in the £1 to £3 range": area=centre & entrancefee>1 & entrancefee<3

negation:
- domain: restaurant
  say:
    "I want a restaurant in the north, anything but Chinese.": area=north & food!=chinese
    "An Indian restaurant that isn't expensive, please.": food=indian & pricerange!=expensive
    "Find me British food somewhere other than the west.": food=british & area!=west
    "cheap restaurant, no indian": pricerange=cheap & food!=indian
    "Somewhere to eat in the south. I can't stand seafood.": area=south & food!=seafood
    "A restaurant in the east that's neither Italian nor Chinese.": area=east & food!=italian|chinese
    "Japanese restaurants outside the centre?": food=japanese & area!=centre
    "I'd like an expensive restaurant, excluding French ones.": pricerange=expensive & food!=french
- after: &west_food ["Where can I eat in the west?"]
  domain: restaurant
  given: area=west
  say:
    "Not British, I had that yesterday.": food!=british
    "nothing expensive": pricerange!=expensive
    "I'm sick of Italian.": food!=italian
    "Leave out the Chinese places.": food!=chinese
    "We don't like Indian or Thai.": food!=indian|thai
- domain: hotel
  say:
    "I need a guesthouse, anywhere apart from the south.": type=guesthouse & area!=south
    "A place to stay in the north, but not a guesthouse.": area=north & type!=guesthouse
    "5 star hotel, avoiding the east side please": stars=5 & area!=east
    "I'd like a hotel in the west and I don't want a cheap one.": area=west & pricerange!=cheap
- after: *east_stay
  domain: hotel
  say:
    "Skip the expensive ones.": area=east & pricerange!=expensive
- domain: attraction
  say:
    "Something to do in the north, just not a museum.": area=north & type!=museum
    "I want to visit a park away from the centre.": type=park & area!=centre
- after: *west_sights
  domain: attraction
  given: area=west
  say:
    "No theatres please.": type!=theatre
    "Everything besides colleges and parks.": type!=college|park

either:
- domain: restaurant
  say:
    "I fancy Greek or Turkish food.": food=greek|turkish
    "An Indian restaurant in either the north or the south.": food=indian & area=north|south
    "cheap or moderate chinese restaurant": food=chinese & pricerange=cheap|moderate
    "Japanese, Vietnamese or Lebanese, any of those restaurants in the centre": area=centre & food=japanese|vietnamese|lebanese
    "Show me both French and Mexican restaurants.": food=french|mexican
    "Somewhere to eat in the east/west that does British food": food=british & area=east|west
    "We can't choose between seafood and vegetarian, find us a restaurant with one or the other.": food=seafood|vegetarian
- after: &french ["I'm after a French restaurant."]
  domain: restaurant
  say:
    "Greek works as well.": food=french|greek
    "or lebanese": food=french|lebanese
    "I'd also be happy with Japanese.": food=french|japanese
    "Add Mexican to that.": food=french|mexican
    "Could you include Turkish places too?": food=french|turkish
    "North or east, either is good.": food=french & area=north|east
- domain: hotel
  say:
    "A guesthouse in the east or the centre.": type=guesthouse & area=east|centre
    "I need a place to stay with either 2 or 5 stars.": stars=2|5
    "Hotel in the south, moderate or expensive, doesn't matter which.": area=south & pricerange=moderate|expensive
- after: *east_stay
  domain: hotel
  say:
    "The west is also an option.": area=east|west
    "I wouldn't mind the north either.": area=east|north
- domain: attraction
  say:
    "Is there a museum or a theatre I could visit?": type=museum|theatre
    "parks or swimming pools in the centre": area=centre & type=park|swimming pool
- after: *west_sights
  domain: attraction
  say:
    "Look in the south as well.": area=west|south
    "Either a college or some architecture.": area=west & type=college|architecture

undo:
- after: ["I'm after a French restaurant.", "Make it Indian instead."]
  domain: restaurant
  given: food=french
  say: |
    Actually, undo that.
    Go back to my first choice.
    Sorry, I preferred what I had originally.
    revert that last change
    Scratch that, the previous cuisine was better.
    Never mind, stick with the earlier one.
- after: ["Where can I eat in the west?", "Something cheap."]
  domain: restaurant
  given: area=west
  say: |
    Take that back.
    Ignore my last message.
    undo
    Forget what I just said.
    Can we go back a step?
- after: ["I need a guesthouse in the north.", "What about the south instead?"]
  domain: hotel
  given: type=guesthouse & area=north
  say: |
    Hmm no, put it back how it was.
    Let's return to the previous search.
    switch back pls
    I was right the first time.
    Back to the area I asked for at the start.
- after: ["I need a train from Wrenmouth to Kestrel Bay on Tuesday.", "Change that to Sunday."]
  domain: train
  given: *on_route
  say: |
    Oops, change it back.
    No, keep the original day.
    Disregard that change.
- after: ["I'd like to visit a museum.", "Or rather a park."]
  domain: attraction
  given: type=museum
  say: |
    On reflection, what I asked for earlier.
    Roll that back please.
    Wait, I want the search from before.

order:
- domain: hotel
  say:
    "What's the highest rated place to stay in the north?": {where: area=north, first: -stars}
    "Give me the guesthouse with the best star rating.": {where: type=guesthouse, first: -stars}
    "Which hotel has the fewest stars?": {first: stars}
    "I want the least expensive place to stay in the south.": {where: area=south, first: pricerange}
    "top rated cheap hotel in the centre": {where: pricerange=cheap & area=centre, first: -stars}
- after: *east_stay
  domain: hotel
  given: area=east
  say:
    "Sort them by stars, highest first.": {first: -stars}
    "Which is the lowest rated?": {first: stars}
    "Whichever is priciest.": {first: -pricerange}
- domain: attraction
  say:
    "What's the most expensive museum?": {where: type=museum, first: -entrancefee}
    "Which theatre costs the least to get into?": {where: type=theatre, first: entrancefee}
    "Find the college with the lowest entrance fee.": {where: type=college, first: entrancefee}
    "dearest attraction in the south": {where: area=south, first: -entrancefee}
    "Show me swimming pools by price, high to low.": {where: type=swimming pool, first: -entrancefee}
- after: ["I'm interested in attractions in the east."]
  domain: attraction
  given: area=east
  say:
    "Cheapest first please.": {first: entrancefee}
    "Which one charges the most?": {first: -entrancefee}
- domain: restaurant
  say:
    "The most affordable Turkish restaurant, please.": {where: food=turkish, first: pricerange}
    "What's your most expensive Greek restaurant?": {where: food=greek, first: -pricerange}
- after: *route
  domain: train
  given: *on_route
  say:
    "What's the latest one I can catch?": {first: -leaveat}
    "The earliest departure, please.": {first: leaveat}
    "When's the final train of the day?": {first: -leaveat}
- domain: train
  given: departure=Alder Cross & destination=Wrenmouth & day=saturday
  say:
    "Last train from Alder Cross to Wrenmouth on Saturday?": {first: -leaveat}
    "Which Saturday train from Alder Cross to Wrenmouth gets in soonest?": {first: arriveby}

list_pick_compare:
- after: *french
  domain: restaurant
  given: food=french
  lists: yes
  say: |
    What are all my options?
    Can I see the full list?
    gimme all their names
- after: *west_sights
  domain: attraction
  given: area=west
  lists: yes
  say: |
    Show me every one of them.
    Could you run through them for me?
- domain: hotel
  lists: yes
  say:
    "Name all the 5 star places to stay.": stars=5
    "List the cheap guesthouses in the west.": type=guesthouse & pricerange=cheap & area=west
- after: ["I'm after a French restaurant.", "Please list them."]
  domain: restaurant
  say:
    "Tell me about the third.": {pick: 3}
    "number 2": {pick: 2}
    "I'll go with the final one on the list.": {pick: -1}
    "The 4th one looks good.": {pick: 4}
    "Let's try the first place you mentioned.": {pick: 1}
- after: ["I'd like to visit a museum.", "Show me a list."]
  domain: attraction
  say:
    "What's the address of the fifth one?": {pick: 5}
    "The one at the bottom.": {pick: -1}
    "option three please": {pick: 3}
    "The second to last.": {pick: -2}
- after: ["I want a swimming pool in the north or the south.", "Please list them."]
  domain: attraction
  given: type=swimming pool & area=north|south
  say:
    "Which of them costs less?": {first: entrancefee}
    "And which is the dearer of the pair?": {first: -entrancefee}
- say:
    "Which has more stars, Kilfield Inn or Oakwick Manor?": {domain: hotel, where: name=Kilfield Inn|Oakwick Manor, first: -stars}
    "Out of Phoenix Wok and Panda Wok, which is less expensive?": {domain: restaurant, where: name=Phoenix Wok|Panda Wok, first: pricerange}
    "Is Glenstow Gallery or Thornstow Gallery cheaper to get into?": {domain: attraction, where: name=Glenstow Gallery|Thornstow Gallery, first: entrancefee}
    "Pendale Inn vs Birchwick Inn, which one's better rated?": {domain: hotel, where: name=Pendale Inn|Birchwick Inn, first: -stars}

other_words:
- domain: restaurant
  say:
    "I could murder a curry, somewhere in the north.": food=indian & area=north
    "Where can I get sushi?": food=japanese
    "A pizza and pasta place in the south please": food=italian & area=south
    "Find me a tapas restaurant.": food=spanish
    "A budget Chinese restaurant": food=chinese & pricerange=cheap
    "somewhere posh to eat in the east": area=east & pricerange=expensive
    "A mid-range Turkish restaurant.": food=turkish & pricerange=moderate
    "I want a fish restaurant.": food=seafood
    "Greek food in the heart of town": food=greek & area=centre
    "looking for a vietnamees resturant": food=vietnamese
    "chepa mexcian food": food=mexican & pricerange=cheap
    "A meat-free restaurant, please.": food=vegetarian
- domain: hotel
  say:
    "I need a bed and breakfast in the west.": type=guesthouse & area=west
    "A luxury hotel in the northern part of town.": pricerange=expensive & area=north
    "gesthouse in the suoth": type=guesthouse & area=south
    "Somewhere to stay in the east where I can leave my car.": area=east & parking=yes
- domain: attraction
  say:
    "Where can I go for a swim?": type=swimming pool
    "I'd like to catch a movie.": type=cinema
    "any musuems in the center?": type=museum & area=centre
- domain: train
  given: departure=Wrenmouth & destination=Kestrel Bay
  say:
    "Train from Wrenmouth to Kestrel Bay on Weds.": day=wednesday
    "train wrenmouth to kestrel bay sat": day=saturday
    "I need a train from Wrenmoth to Kestral Bay on Thurdsay.": day=thursday

not_in_table:
- after: *thai
  say: |
    Is it wheelchair accessible?
    Can I bring my dog?
    do they have outdoor seating
    What's the dress code?
    Is the food halal?
    Do they accept American Express?
    Who is the head chef?
    Have they got a kids' menu?
    What are the reviews like?
- after: *guest
  say: |
    Is breakfast included?
    Does it have a gym?
    What time is checkout?
    are the rooms air conditioned
    Is there a lift?
    Can they provide a cot?
- after: *rail
  say: |
    Which platform does it go from?
    Is there a quiet coach?
    Can I take my bike on it?
    Does it have power sockets?
- after: ["I'd like to visit a museum in the north."]
  say: |
    Is photography allowed?
    Do they run guided tours?
    Is there a gift shop?

off_topic:
- after: *thai
  say: |
    Who won the football on Saturday?
    Wake me up at 6:30am.
    What's 15 percent of 80?
    How do I say thank you in Italian?
    qwpoe zxmnb lkjh
    Tell me a joke.
    How cold is it at the North Pole?
    Play some Spanish guitar music.
- after: *guest
  say: |
    How many stars are in the Milky Way?
    Is it going to snow on Wednesday?
    Transfer 200 pounds to my savings account.
    Are you a real person?
    ;;;; 8f7g hhh
    Why is petrol so expensive these days?
- after: *rail
  say: |
    Text my mum that I'll call her at 5pm.
    How do I train a puppy to sit?
    What's the capital of South Korea?
    My dentist appointment on Monday was awful.
- say: |
    Write me a poem about Sunday mornings.
    Add 3 eggs to my shopping list.
    blorp fnargle
    Recommend a good book about Chinese history.

several:
- after: *thai
  domain: restaurant
  say:
    "Book it for 2 on Saturday at 8pm, and what's their phone number?": {books: "2, saturday, 20:00", tells: phone}
    "What's the address? Also please reserve for 5 on Sunday at 1pm.": {books: "5, sunday, 13:00", tells: address}
    "Reserve a table for 3 on Monday at 7pm. Do they do birthday cakes?": {books: "3, monday, 19:00", unknown: yes}
    "I need the postcode, the phone number and the address.": {where: food=thai & area=west, tells: postcode phone address}
    "Give me the phone number, and is there live music?": {where: food=thai & area=west, tells: phone, unknown: yes}
    "Switch to Korean and tell me the address.": {where: food=korean & area=west, tells: address}
    "Book 6 people for Thursday at 6pm, and I also need a guesthouse in the north.": {books: "6, thursday, 18:00", also: hotel area north}
- after: *inn
  domain: hotel
  say:
    "Book it for 2 people for 3 nights from Monday. What's the postcode?": {books: "2, monday, 3", tells: postcode}
    "Please reserve 2 nights from Sunday for 3 people, and do they have a spa?": {books: "3, sunday, 2", unknown: yes}
    "whats the address and do they allow pets": {where: name=Pendale Inn, tells: address, unknown: yes}
    "How many stars has it got, what area is it in, and what number do I ring?": {where: name=Pendale Inn, tells: stars area phone}
- after: *rail
  domain: train
  say:
    "Book 2 tickets and tell me how long the journey takes.": {books: 2, tells: duration}
    "When does it arrive? And get me 4 seats please.": {books: 4, tells: arriveby}
    "Reserve 3 seats. Is there a trolley service?": {books: 3, unknown: yes}
- domain: restaurant
  say:
    "Find a cheap Lebanese restaurant and give me its phone number.": {where: food=lebanese & pricerange=cheap, tells: phone}
    "I want a Greek place in the south. Where exactly is it, and can I bring my own wine?": {where: food=greek & area=south, tells: address, unknown: yes}
    "A Mexican or Spanish restaurant, not in the centre, and I'll need the postcode.": {where: food=mexican|spanish & area!=centre, tells: postcode}
    "Book Silk Wok for 2 on Tuesday at 8pm and send me the address.": {where: name=Silk Wok, books: "2, tuesday, 20:00", tells: address}
- domain: hotel
  say:
    "I need a guesthouse in the west with at least 4 stars, and its phone number please.": {where: type=guesthouse & area=west & stars>=4, tells: phone}
    "A cheap guesthouse in the south, please. Does it have a sea view?": {where: type=guesthouse & area=south & pricerange=cheap, unknown: yes}
- domain: attraction
  say:
    "Is there a museum in the east? When's it open and what does it cost?": {where: type=museum & area=east, tells: openhours entrancefee}
    "Find the cheapest swimming pool and tell me its address.": {where: type=swimming pool, first: entrancefee, tells: address}
