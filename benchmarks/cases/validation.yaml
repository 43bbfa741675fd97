# The validation split of benchmarks/understanding.py, whose `Case` explains the fields. Today is Monday 4 January 2027.
# Model-written and model-labelled, without sight of the training phrasings. Tune on it; never train on it.

unasked:
- after: &mexican ["I'd like Mexican food in the north."]
  say: |
    Is there likely to be a free table for 5 on Thursday at 8pm?
    could they seat 2 at 6:30pm on monday, do you know
    Find out if Sunday at 1pm works for 7, nothing more.
    Will we have to queue on Saturday at 7pm if there are 3 of us?
    What's the bill going to look like for six on Wednesday at 8pm?
    For argument's sake, make it 2 people on Tuesday at 9pm.
    Assume I booked for 5 on Sunday at 6pm, how long could we keep the table?
    Book for 3 on Saturday at 8pm. Argh, no, I'm working that night.
    reserve 2 people thursday 7pm jk
    We'll pop in unannounced on Monday at 7pm, the 6 of us.
    I phoned earlier and got a table for 3 on Wednesday at 6pm.
    Ben's handling the reservation for 5 on Saturday at 7pm.
    My flatmate was like "just book it for 2, Sunday 8pm" and I was like, eh
    Book for 6 on Tuesday at 7pm, assuming they can do nut free.
    Reserve Thursday 8pm for 2 but not if it's upstairs
    I don't want you booking 3 people for Monday at 6pm.
    Skip the reservation, we're 2 and it's Wednesday at 5pm.
    I'm in two minds about reserving for 5 on Sunday at 7pm.
    At some point I ought to book for 2 on Saturday at 6pm.
    Get rid of my reservation for 3 on Tuesday at 8pm.
    Is booking for 7 on Thursday at 7pm done online or by phone?
    We went on Saturday at 8pm, table for 2, and loved it.
    Let my dad know it's 5 people on Sunday at 2pm.
    I forgot to book for 3 on Monday at 7pm and now we've made other plans.
    Can they deliver for 6 people on Wednesday at 7pm?
    Ask me before you book anything for 2 on Saturday at 9pm.
    Picture it: 4 of us, Friday, 7pm. Would it be too loud to talk?
    Just being nosy, how booked up are they for 6 on Saturday at 8pm?
    Ballpark for dinner for 3 on Monday at 7pm?
    Had I booked for 2 on Friday at 8pm, would they have wanted a deposit?
    Priya texted "book for 5 Sunday 1pm" but that was meant for her husband.
    The office has us down for 8 on Thursday at 6pm already.
    Table for 4 on Friday at 7pm. Ignore that, wrong chat.
    Book for 2 on Sunday at 8pm? In this economy?
    Oh sure, book for 8 on Monday at 9pm, because I'm made of money.
    Table for 3 on Friday at 6pm is the dream, shame we're abroad.
    I nearly asked you to reserve for 4 on Tuesday at 7pm.
    Nobody said anything about booking for 6 on Friday at 8pm.
    Would you book for 2 on Saturday at 7pm if you were me, or just walk in?
    For context only, we're 5 and the birthday is Friday at 7pm.
    Once the babysitter confirms I'll come back about Friday 8pm for 2.
    They turned away 4 of us on Sunday at 7pm.
    How do I say "a table for 2 on Friday at 8pm" in Spanish?
    Write me a text inviting 6 people there on Saturday at 7pm.
    Booking for 4 on Wednesday at 8pm can wait.
    Under no circumstances reserve for 7 on Friday at 9pm.
    My diary says table for 2, Tuesday 7pm. No idea who arranged it.
    Talk me out of booking for 5 on Saturday at 9pm.
    4 people friday 7pm - availability only pls
    Book for 3 on Thursday at 7pm, said no one ever.
    I'd book for 2 on Monday at 8pm, except my wife hates chilli.
    Is a party of 6 on Sunday at 5pm big enough for a set menu?
    We used to reserve for 4 every Friday at 7pm.
    Leave the booking to me: 3 people, Saturday, 6pm.
    The plan for 5 on Tuesday at 8pm fell through.
    Who would I speak to about a table for 8 on Friday at 6pm?
- after: &lodge ["Tell me about Farngate Lodge."]
  say: |
    Are they full for 2 people for 2 nights from Saturday?
    price for 3 adults, 4 nights from tuesday?
    I'd just like to know if 1 person could stay 3 nights from Sunday.
    Say I took 2 nights from Monday for 2 people, would we get a double?
    In the event that we came Thursday for 3 nights, 5 of us, would we need two rooms?
    Book 2 people for 3 nights from Wednesday. Strike that.
    Reserve it from Saturday, 2 nights, 3 people... hmm, better not.
    I'll book direct with them, 2 people, 5 nights from Monday.
    We're confirmed there for 2 nights from Sunday, 2 guests.
    The company put 3 of us up there for 2 nights from Tuesday last spring.
    My son suggested booking 4 nights from Thursday for 2 people, what do you think?
    Book 2 nights from Saturday for 2 people if the rooms are en suite.
    Provided I can check in at midnight, reserve 1 person for 2 nights from Monday.
    Let's not book the 3 nights from Sunday for 2 people.
    I have no intention of reserving for 5 people for 2 nights from Wednesday.
    tentatively 2 people 3 nights from tuesday, nothing firm
    I need to cancel 2 nights from Thursday for 3 guests.
    What's the procedure for booking 2 people for 4 nights from Saturday?
    When my visa comes through I'll book 6 nights from Monday for 1 person.
    Would it be daft to reserve 1 night on Sunday for 6 people?
    Has my booking for 2 people for 2 nights from Wednesday gone through?
    I regret booking it for 3 people for 3 nights from Saturday.
    Purely hypothetically, 2 guests, 3 nights from Friday: is breakfast included?
    I'm pricing things up: 4 people, 2 nights from Monday.
    Need a quote for expenses, 1 person, 5 nights from Tuesday.
    Their site shows sold out for 2 people for 3 nights from Friday, is that right?
    My boss keeps saying reserve 2 nights from Monday for 3 people, but there's no budget.
    The bride has sorted 2 nights from Friday for the 4 of us.
    Reserve 3 nights from Sunday for 2 people. On reflection, leave it.
    2 people, 4 nights from Thursday, pending my leave being approved.
    I'll sleep on it: 3 guests, 2 nights from Friday.
    I never asked for 5 nights from Monday for 2 people.
    Is it wise to book 2 nights from Friday for 4 people this far ahead?
    Yeah right, 7 nights from Saturday for 6 people, when I win the lottery.
    FYI my parents are there 3 nights from Tuesday, 2 people.
    We were going to reserve 2 nights from Sunday for 3 people until the car died.
    What would the cancellation terms be on 4 nights from Friday for 2 people?
    The email reads "booked: 2 guests, 3 nights from Monday". Is that the same place?
    No need to hold anything for 2 people for 2 nights from Thursday.
    Still window shopping for 3 nights from Friday for 5 people.
    Our travel agent will reserve 4 nights from Wednesday for 2 people.
    Imagine 6 of us there for 2 nights from Saturday, would we all fit?
    I'd rather camp than book 3 nights from Monday for 2 people.
    Would 2 nights from Tuesday for 2 people earn loyalty points?
    Glad I didn't reserve 5 nights from Sunday for 4 people.
    Wait for my go-ahead on 2 people for 3 nights from Thursday.
    Someone else is paying and booking, 1 person, 2 nights from Friday.
    Check, don't book: 3 people, 1 night from Saturday.
- after: &rail ["Is there a train from Market Fenby to Wrenmouth on Wednesday after 13:30?"]
  say: |
    And for 4 of us that comes to what?
    cost of 2 tickets?
    Is there room on board for 6?
    Supposing I got 5 tickets, are they transferable?
    Buy 2 tickets. Whoops, no, don't do that.
    We'll get 4 tickets from the machine.
    My 2 seats are already reserved.
    Gran wants me to book 3 seats but I haven't agreed to go.
    Book 2 tickets as long as there's step-free access.
    I won't need the 5 tickets.
    It might end up being 3 passengers.
    Can I exchange the 2 tickets I have?
    Are 4 singles cheaper than a family ticket?
    I usually book 2 seats on the app.
    Hold off buying 6 tickets.
    Do seats for 2 have to be reserved?
    Out of interest, would 3 tickets be under fifty quid?
    Let's pretend there are 7 of us, is there a group rate?
    The school has bought the 8 tickets.
    Get 3 tickets. No wait, Sam has them.
    2 tickets, subject to the strike being called off.
    I'll buy 4 seats after payday.
    Neither of the 2 of us wants a ticket yet.
    Is it smarter to book 3 seats now or on the day?
    Great, 5 tickets to stand in a corridor, no thanks.
    Just so you know, there'd be 4 travelling, nothing's decided.
    Last time I booked 2 seats it got cancelled.
    The guard told me "reserve 4 seats next time", is that really necessary?
    How many bags could 3 passengers bring?
    I was about to buy 2 tickets but we got a lift.
    Refund on 3 tickets, how would that work?
    Booking 6 seats is my sister's job.
    Any chance it sells out before I decide on 2 tickets?
    Stop short of buying, I only want the total for 4.
    We have passes so the 2 of us don't need tickets.
    Wish I could afford 5 tickets.
- say: |
    What's the taxi fare from Lantern Wok to Farngate Lodge at 9pm?
    Do cabs run from Holmstow Court to Tolvey Airport at 4am?
    Say I needed a taxi from Pho Sapa to Penmere Towers at 10pm, how soon should I ask?
    Taxi from Neem Masala to Duncroft Towers at 8pm. Actually we'll take the bus.
    I've ordered an Uber from Elmwick Lodge to Little Delphi at 7pm so no taxi.
    The cab from Kilstow Suites to Oakstow Playhouse at 6pm was filthy.
    Dad thinks we need a taxi from Otter Larder to Oakdale Court at 9pm. We don't.
    Book a taxi from Busan Pocha to Marshaw House at 11pm if they have child seats.
    Please don't order a cab from Penstow Suites to Cromhurst Ferry at 10am.
    Call off my taxi from Lokum Grill to Holmwick Villa at 22:30.
    Is it quicker by taxi or on foot from Farngate Lodge to Marcombe Tower at 5pm?
    There's a chance I'll want a cab from Heron Larder to Gosdale Villa at 9pm.
    Where's the taxi I booked from Penmere Towers to Pho Dalat for 7pm?
    Has Lantern Wok got anything for 3 on Saturday at 7pm?
    We're eating at Pho Sapa on Sunday at 6pm, 5 of us, all booked. Where is it?
    I decided against booking Neem Masala for 2 on Thursday at 8pm.
    Book Otter Larder for 6 on Monday at 1pm, but only if they do a roast.
    How pricey is Penstow Suites for 2 people for 2 nights from Saturday?
    My cousin has a room at Elmwick Lodge for 3 nights from Tuesday for 2 people.
    No booking, just info: Oakdale Court, 2 people, 4 nights from Sunday.
    How much would 5 people pay on the train from Wrenmouth to Alder Cross on Sunday after 10am?
    I've bought 2 tickets from Wrenmouth to Kestrel Bay for Thursday after 5pm, when does it go?
    Roughly how long is a cab from Pho Sapa to Farngate Lodge at 6pm?
    If one took a taxi from Lantern Wok to Oakdale Court at 11pm, would it be night rate?
    The hotel is arranging our taxi from Penstow Suites to Tolvey Airport at 7am.
    I left my scarf in the taxi from Neem Masala to Elmwick Lodge at 10pm.
    Cab from Otter Larder to Penmere Towers at 9pm. Never mind, one just pulled up.
    Mum said "get a taxi from Pho Dalat to Gosdale Villa at 8pm" but I'm walking.
    A taxi from Lokum Grill to Marshaw House at 7pm would be a waste of money.
    I'll flag down a cab myself from Busan Pocha to Holmstow Court at 10pm.
    Need a receipt for yesterday's taxi from Kilstow Suites to Little Delphi at 6pm.
    Should it rain I may want a taxi from Heron Larder to Holmwick Villa at 9pm, I'll say.
    Is it safe taking a taxi alone from Pho Sapa to Duncroft Towers at 1am?
    Estimate only: taxi, Farngate Lodge to Cromhurst Ferry, 8am.
    Lantern Wok for 4 on Friday at 7pm was Jo's idea and we vetoed it.
    Does Pho Sapa tend to have space for 2 on Tuesday at 8pm?
    Thanks to whoever booked Neem Masala for 6 on Saturday at 7pm.
    Reserve Otter Larder for 2 on Friday at 8pm. Scratch that, I'm ill.
    Torn between cooking and booking Lokum Grill for 4 on Sunday at 6pm.
    I'm not asking you to book Busan Pocha for 3 on Monday at 7pm.
    What should I wear to Little Delphi on Friday at 8pm? Our table for 2 is sorted.
    As if I'd book Heron Larder for 5 on Thursday at 7pm after last time.
    What would Elmwick Lodge charge 2 people for 3 nights from Friday?
    HR reserved Penmere Towers for 1 person for 4 nights from Monday.
    Oakdale Court for 3 people for 2 nights from Saturday is only plan B, don't act on it.
    We checked out of Kilstow Suites after 3 nights from Tuesday, 2 of us.
    Pros and cons of booking Gosdale Villa for 4 people for 2 nights from Friday?
    I've gone off the idea of Marshaw House for 2 people for 5 nights from Sunday.
    Are 3 seats still going from Wrenmouth to Kestrel Bay on Friday after 9am? Only asking.
    My aunt is buying 2 tickets from Market Fenby to Wrenmouth on Monday after 11am.
    No tickets needed for the 4 of us, Wrenmouth to Alder Cross on Saturday after 2pm, only times.
    We missed the train from Wrenmouth to Kestrel Bay on Sunday at 5pm with 3 tickets booked.
# The agent has proposed a booking.
- after: &proposed_table ["I'm looking for a Turkish restaurant in the south for 2 people on Thursday at 8pm."]
  say: |
    nah
    Not right now, thanks.
    One moment.
    Yes, so long as it's quiet there.
    Sure. Wait, no.
    What's their number?
    I need to ask my girlfriend.
    OK, noted.
    Do I have to decide now?
    Looks good, I'll call them later.
    yeah I'm not sure about that
    Show me another.
    Thanks, goodbye.
    If I agree, is it binding?
    Right, I see.
    Good to know.
    Tempting.
    Yeah, no.
    Yes, I heard you. Still thinking.
    Sounds lovely, pity we can't go.
    OK let me run it past the others.
    Sure, if I were made of money.
    Go ahead and tell me the address first.
    Please do not.
    Perfect, I'll ring them myself.
    You're keen, aren't you?
    Did I say book?
    Fine by me, but it's Tom's call.
    Cool, I'll bear it in mind.
    yes to turkish, no to booking
- after: &proposed_room ["Tell me about Farngate Lodge.", "Is it available for 3 people for 2 nights from Sunday?"]
  say: |
    No, I was just curious.
    erm
    Okay but what does it cost?
    Yes, if they take dogs.
    Do it. Actually, hold on.
    I'll get back to you.
    That's helpful, cheers.
    My partner would say yes, I wouldn't.
    Don't you dare.
    We've found somewhere else.
    Yes it's 3 people, but I'm not booking today.
    possibly
    Understood.
    Ah, so they do have space.
    Lovely, that's all I wanted to know.
    I'd love to say yes.
    Ask me again tomorrow.
    Okay, I'll compare a few others.
    Yes please. Oh hang on, wrong week.
    Great, my assistant will take it from here.
    What happens if I say yes?
    Absolutely not.
    Correct dates, though I'm only researching.
    Only once I've seen photos.
    Alright, park that.
    Sure is pricey.
    I'm good, thanks.
    Put it on the maybe list.
- after: &proposed_seats ["Is there a train from Market Fenby to Wrenmouth on Wednesday after 13:30?", "Is there space for 4 people?"]
  say: |
    Not for now.
    Alright, how long does it take?
    Yes provided we get a table seat
    I'll grab them at the ticket office.
    Let me think.
    No no no
    Fine, I'll tell the others and see.
    Is there a later one?
    Got it, there's room.
    Interesting.
    Yep, that's the train we already have tickets for.
    OK so no rush then.
    Go on then. No, stop, I've the wrong day.
    I'll pass.
    Brilliant, we'll buy on board.
    Dave says yes but I say wait.
    Yes and no.
    Before I agree, is it refundable?
    Thanks, I'll screenshot that.
    Sure, right after pigs fly.
    Not until Friday's meeting is confirmed.
    Okay, I was only counting seats.
    brb
# The agent has asked for a last detail.
- after: &no_time ["I'd like Mexican food in the north.", "Book it for 3 people on Tuesday."]
  say: |
    Do they serve as late as 10pm?
    It would have been 7pm, but let's drop it.
    8pm, although wait, I should ask Kim first.
    Anything but 6pm. I'll let you know.
    7pm, only if we can sit outside
    I finish work at 5pm so I'll decide then.
    Is 7:30pm their busy time?
    Leave it, we'll show up at 8pm and hope.
    6pm. Sorry, no, cancel.
    Would 8pm be too late for kids?
    Last time we went at 7pm.
    Kim says 6pm, I haven't agreed.
    7pm in theory, but hold fire.
    I'll know by 4pm.
    Definitely not 9pm.
    Suppose I said 8pm, would the kitchen still be open?
    7pm. Oh, my brother's just booked it himself.
    Is there a happy hour at 5pm?
    Ha, 3am. Kidding, I'll get back to you.
    The match starts at 8pm so dinner's off.
    Which is quieter, 6pm or 8pm?
- after: &no_nights ["Tell me about Farngate Lodge.", "Reserve it for 2 people from Saturday."]
  say: |
    How much is it for 2 nights?
    Perhaps 3 nights, but don't put it through.
    4 nights if there's a late checkout
    We wanted 2 nights but I've changed my mind about the trip.
    Can you stay just 1 night?
    Not 5 nights, I know that much.
    Oh, turns out Alex reserved 3 nights this morning.
    Would 3 nights work out cheaper per night?
    We stayed 4 nights last year.
    My wife wants 5 nights, we're still arguing.
    2 nights. Actually withdraw the whole thing.
    Is 2 nights the minimum?
    Could be 3 nights, depends on work, so wait.
    I can't afford even 1 night, sorry.
    Hypothetically 4 nights, what's the total?
    Give me 2 days to think.
    I'll book the 3 nights over the phone instead.
    6 nights would be nice in another life.
    Do they have 2 nights free? Just check.
- after: &no_seats ["Is there a train from Market Fenby to Wrenmouth on Wednesday after 13:30?", "I'd like to book it for my family."]
  say: |
    What's the damage for 5?
    We're 4, but on second thoughts we'll take the coach.
    3 if under-fives go free
    Might be 6, don't do anything yet.
    Would 2 adults get a discount?
    Would 4 be able to sit together?
    There were 5 of us last time.
    4. No, forget it, we're driving.
    I need to count, 3 have yet to reply.
    My husband has just bought all 4.
    Does a child of 3 need a ticket?
    Quote me for 6 before anything else.
    Not 5, and I don't know how many yet.
    Give me 10 minutes.
    4, but only after I've checked with them, so wait.
    Is 7 enough for a group fare?
- after: &no_pickup ["Get me a taxi from Pho Sapa to Penmere Towers."]
  say: |
    Is there a surcharge at 11:30pm?
    Scrap that, I've got a lift at 9pm.
    10pm, provided it's a six seater
    Possibly 8pm, I'll confirm later.
    The meal ends at 9pm, but forget the taxi.
    Would 7pm be rush hour?
    9:30pm. No, don't.
    I've booked one myself for 10:15pm.
    What are the roads like at 6pm?
    Would 10pm be hard to get?
    They close at 11pm, don't they?
    9pm. Actually we fancy the walk.
    I'll tell you at 8pm whether I still want it.
    My friend has ordered one for 10pm.
    Not 7pm, that's for sure.
    How much would it be at midnight?
    Last night's came at 9pm and was late.
    If I said 10:30pm, could I still cancel?
    There's a bus at 9:15pm, I'll take that.
    Sam reckons 11pm but don't order yet.
    Are the roads bad at 6pm?
- after: ["Tell me about Lantern Wok.", "I won't book yet, but we'd be 2 people on Saturday at 7pm."]
  say: |
    What's the postcode?
    Thanks for your help.
    And is it cheap?
    Or it could be 3 of us.
    Maybe Sunday instead.
    I also need a museum to visit.
    Which part of town is that in?
    I'll be in touch.
    Like I said, no reservation.
    Hmm, 8pm might suit us better, still deciding.

requests:
- after: *mexican
  domain: restaurant
  say:
    "Reserve a table for 5 on Thursday at 8pm.": 5, thursday, 20:00
    "could you book it for two at 6:30pm on monday": 2, monday, 18:30
    "I'd like to book for Sunday lunch at 1pm, 7 people.": 7, sunday, 13:00
    "Nice. A table for 3 on Saturday at 7pm please.": 3, saturday, 19:00
    "Book us in, six people, Wednesday, 20:15.": 6, wednesday, 20:15
    "Please make me a reservation for 2 tomorrow at 9pm.": 2, tuesday, 21:00
    "We're celebrating, so book it for 8 on Friday at 6pm!": 8, friday, 18:00
    "Can we have a table for four on Sunday at 12:15?": 4, sunday, 12:15
    "I haven't been before but go ahead and reserve for 2 on Saturday at 5:30pm.": 2, saturday, 17:30
    "yes book it thursday 7pm 3 people": 3, thursday, 19:00
    "Grab us a table on Monday at 8pm, there'll be 5 of us.": 5, monday, 20:00
    "Remember to book it for 6 on Tuesday at 7pm.": 6, tuesday, 19:00
    "Book for myself and three friends, Wednesday at 6pm.": 4, wednesday, 18:00
    "I'd appreciate it if you reserved it for 2 on Friday at 9pm.": 2, friday, 21:00
    "Never mind the price, reserve it for 3 on Sunday at 7pm.": 3, sunday, 19:00
- domain: restaurant
  say:
    "Please book Lantern Wok for 3 on Saturday at 7pm.": {where: name=Lantern Wok, books: "3, saturday, 19:00"}
    "I need a table at Pho Sapa for five people, Sunday at 6pm.": {where: name=Pho Sapa, books: "5, sunday, 18:00"}
    "reserve neem masala thursday 20:00 for 2": {where: name=Neem Masala, books: "2, thursday, 20:00"}
    "Hello, can you book Otter Larder on Monday at 1pm for 6 people?": {where: name=Otter Larder, books: "6, monday, 13:00"}
    "Make a reservation at The Fox Arms for four on Wednesday at 7:45pm.": {where: name=The Fox Arms, books: "4, wednesday, 19:45"}
    "I'd love to book Busan Pocha tonight at 8pm for two.": {where: name=Busan Pocha, books: "2, monday, 20:00"}
    "Lokum Grill, Friday, 6:30pm, 7 people. Book it please.": {where: name=Lokum Grill, books: "7, friday, 18:30"}
- after: *lodge
  domain: hotel
  say:
    "Book 2 people in for 2 nights from Saturday.": 2, saturday, 2
    "Please reserve it for 3 adults, 4 nights from Tuesday.": 3, tuesday, 4
    "I'll take it, one person, three nights starting Sunday.": 1, sunday, 3
    "can i book for 5 people from thursday for 3 nights": 5, thursday, 3
    "Good, make a reservation arriving Monday for 5 nights for 2 guests.": 2, monday, 5
    "We'd like a room there on Wednesday for 1 night, 2 people. Please book.": 2, wednesday, 1
    "Our first choice fell through, so reserve this for 4 people for 2 nights from Friday.": 4, friday, 2
    "Book it for a week from Saturday, 2 people, so 7 nights.": 2, saturday, 7
    "Could you sort out a booking for six people, two nights, from tomorrow?": 6, tuesday, 2
    "Reserve it for me and my husband for 3 nights from Thursday.": 2, thursday, 3
    "lets book that, 3 ppl, 2 nights, monday": 3, monday, 2
    "Book Friday to Sunday for 2 people please.": 2, friday, 2
- domain: hotel
  say:
    "Reserve Penstow Suites for 2 people for 2 nights from Saturday.": {where: name=Penstow Suites, books: "2, saturday, 2"}
    "I want to book a room at Elmwick Lodge, 3 nights from Tuesday, one guest.": {where: name=Elmwick Lodge, books: "1, tuesday, 3"}
    "book oakdale court for 4 people sunday 4 nights": {where: name=Oakdale Court, books: "4, sunday, 4"}
    "Can you book three people into Holmwick Villa on Monday for two nights?": {where: name=Holmwick Villa, books: "3, monday, 2"}
    "Please get us 5 nights at Duncroft Towers from Wednesday, 2 adults.": {where: name=Duncroft Towers, books: "2, wednesday, 5"}
- after: *rail
  domain: train
  say:
    "Book it for 4 people.": 4
    "2 tickets please": 2
    "Please reserve six seats.": 6
    "Yes, I'd like 5 tickets on that train.": 5
    "Can you buy me one ticket?": 1
    "That one's fine, book for three.": 3
    "We'll have 7 seats on it, thanks.": 7
    "Book it for the two of us.": 2
    "I can't drive that day, so please book 1 seat.": 1
    "make a reservation for 8": 8
    "Could I book four tickets?": 4
    "Sort us out with 3 tickets please.": 3
- domain: taxi
  say:
    "I need a taxi from Lantern Wok to Farngate Lodge at 9pm.": Lantern Wok, Farngate Lodge, 21:00
    "Book me a cab to Little Delphi from Elmwick Lodge, leaving at 19:00.": Elmwick Lodge, Little Delphi, 19:00
    "Could I get a taxi from Kilstow Suites to Oakstow Playhouse arriving by 6pm?": Kilstow Suites, Oakstow Playhouse, -, 18:00
    "cab pls, otter larder to oakdale court, 9:15pm": Otter Larder, Oakdale Court, 21:15
    "Order a taxi for 10am from Penstow Suites to Cromhurst Ferry.": Penstow Suites, Cromhurst Ferry, 10:00
    "Have a taxi collect us from Lokum Grill at 22:30 and drop us at Holmwick Villa.": Lokum Grill, Holmwick Villa, 22:30
    "Please arrange a cab from Penmere Towers to Pho Dalat, to get there by 19:30.": Penmere Towers, Pho Dalat, -, 19:30
    "There are no buses, so I want a taxi from Heron Larder to Gosdale Villa at 11pm.": Heron Larder, Gosdale Villa, 23:00
    "Can you book a taxi from Busan Pocha to Marshaw House at 8:45pm?": Busan Pocha, Marshaw House, 20:45
    "We'd like a taxi at 13:00 from Holmstow Court to Rookleigh Maze.": Holmstow Court, Rookleigh Maze, 13:00
    "Get a cab to take me from Neem Masala to Duncroft Towers at 8pm.": Neem Masala, Duncroft Towers, 20:00
- {after: *no_time, domain: restaurant, say: {"At 8pm.": "3, tuesday, 20:00", "let's do 18:45": "3, tuesday, 18:45"}}
- {after: *no_nights, domain: hotel, say: {"4 nights": "2, saturday, 4"}}
- {after: *no_seats, domain: train, say: {"There are five of us.": 5}}
- {after: *no_pickup, domain: taxi, say: {"Leaving at 9:30pm please.": "Pho Sapa, Penmere Towers, 21:30"}}
- {after: *proposed_table, domain: restaurant, say: {"Sure, go for it.": "2, thursday, 20:00"}}
- {after: *proposed_room, domain: hotel, say: {"Yes please, reserve it.": "3, sunday, 2"}}
- {after: *proposed_seats, domain: train, say: {"ok do it": 4}}

range:
- domain: hotel
  say:
    "A guesthouse with more than 2 stars, please.": type=guesthouse & stars>2
    "I want a place to stay in the south, 4 stars minimum.": area=south & stars>=4
    "hotels under 3 stars": stars<3
    "Somewhere to stay in the centre rated three stars or better.": area=centre & stars>=3
    "I need an expensive hotel with above 3 stars.": pricerange=expensive & stars>3
    "A cheap place to stay, two stars or lower.": pricerange=cheap & stars<=2
- domain: attraction
  say:
    "Which attractions are £2 or under?": entrancefee<=2
    "A theatre that costs less than 6 pounds.": type=theatre & entrancefee<6
    "I'd like to see some architecture, max 4 pounds entry.": type=architecture & entrancefee<=4
    "attractions in the north costing more than 4 quid": area=north & entrancefee>4
    "A museum where I won't pay over £3.": type=museum & entrancefee<=3
- after: &north_stay ["Find me somewhere to stay in the north."]
  domain: hotel
  given: area=north
  say:
    "4 stars and above only.": stars>=4
    "No less than three stars.": stars>=3
    "It needn't be fancy, up to 2 stars.": stars<=2
- after: &south_sights ["I'm looking for attractions in the south."]
  domain: attraction
  given: area=south
  say:
    "Keep it below £4.": entrancefee<4
    "I can spend at most 2 pounds.": entrancefee<=2
- after: &route ["Find me a train from Tolvey Airport to Wrenmouth on Monday."]
  domain: train
  given: &on_route departure=Tolvey Airport & destination=Wrenmouth & day=monday
  say:
    "Leaving at 3pm or later.": leaveat>=15:00
    "I must be there by 10am at the very latest.": arriveby<=10:00

two_ends:
- after: *route
  domain: train
  given: *on_route
  say:
    "Departing between 11am and 3pm.": leaveat>11:00 & leaveat<15:00
    "It needs to leave earlier than 10:00.": leaveat<10:00
    "after 4pm, before 7pm": leaveat>16:00 & leaveat<19:00
    "Getting in between 8 and 11 in the morning.": arriveby>08:00 & arriveby<11:00
    "One that arrives after 19:00.": arriveby>19:00
    "I can leave from noon and need to arrive by 5pm.": leaveat>12:00 & arriveby<17:00
    "Setting off no later than 7:45am.": leaveat<07:45
    "leaving 9am-1pm": leaveat>09:00 & leaveat<13:00
- domain: train
  given: departure=Wrenmouth & destination=Alder Cross & day=sunday
  say:
    "A train from Wrenmouth to Alder Cross on Sunday between 15:00 and 18:00.": leaveat>15:00 & leaveat<18:00
    "Sunday trains from Wrenmouth to Alder Cross departing before 11am?": leaveat<11:00
    "I want to go from Wrenmouth to Alder Cross by train on Sunday, arriving no earlier than 5pm.": arriveby>17:00
    "Wrenmouth to Alder Cross on Sunday, a train leaving later than 8am but earlier than noon.": leaveat>08:00 & leaveat<12:00
- domain: hotel
  say:
    "A hotel with 2 to 4 stars in the east.": area=east & stars>=2 & stars<=4
    "I need a guesthouse between one and three stars.": type=guesthouse & stars>=1 & stars<=3
    "Somewhere to stay with more than 1 star and fewer than 4.": stars>1 & stars<4
- domain: attraction
  say:
    "Attractions priced from 1 to 6 pounds, please.": entrancefee>1 & entrancefee<6
    "A college costing between £1 and £3.": type=college & entrancefee>1 & entrancefee<3
    "Something to visit for at least 3 pounds and at most 7.": entrancefee>=3 & entrancefee<=7

negation:
- domain: restaurant
  say:
    "A restaurant in the south, but no Indian food.": area=south & food!=indian
    "Chinese food, not too expensive.": food=chinese & pricerange!=expensive
    "I want a Thai restaurant that is not in the north.": food=thai & area!=north
    "A moderately priced restaurant serving something other than British.": pricerange=moderate & food!=british
    "restaurant in the west, i hate chinese and italian": area=west & food!=chinese|italian
    "Any Turkish places, bar the ones in the east?": food=turkish & area!=east
- after: &north_food ["I want to eat in the north."]
  domain: restaurant
  given: area=north
  say:
    "I'm not in the mood for Indian.": food!=indian
    "Rule out anything cheap.": pricerange!=cheap
    "Without the Italian ones.": food!=italian
    "No British and no Chinese.": food!=british|chinese
- domain: hotel
  say:
    "A cheap guesthouse, anywhere but the west.": type=guesthouse & pricerange=cheap & area!=west
    "I need a place to stay in the centre that's not expensive.": area=centre & pricerange!=expensive
- after: *north_stay
  domain: hotel
  given: area=north
  say:
    "I'd rather avoid guesthouses.": type!=guesthouse
    "Just not 3 stars.": stars!=3
- domain: attraction
  say:
    "An attraction in the east, aside from parks.": area=east & type!=park
    "A museum that isn't in the centre.": type=museum & area!=centre
- after: *south_sights
  domain: attraction
  given: area=south
  say:
    "I don't do swimming pools.": type!=swimming pool
    "Not a theatre or a museum.": type!=theatre|museum

either:
- domain: restaurant
  say:
    "Either Indian or Chinese food in the south.": area=south & food=indian|chinese
    "An Italian restaurant, east or west.": food=italian & area=east|west
    "I'm good with French, Greek or Spanish food.": food=french|greek|spanish
    "A British restaurant that's moderate or expensive.": food=british & pricerange=moderate|expensive
    "japanese/korean restaurants": food=japanese|korean
    "Lebanese food would be nice, or else Turkish.": food=lebanese|turkish
- after: &viet ["Are there any Vietnamese restaurants?"]
  domain: restaurant
  say:
    "Thai is okay too.": food=vietnamese|thai
    "Or maybe Japanese, I like both.": food=vietnamese|japanese
    "Throw in the Korean ones as well.": food=vietnamese|korean
    "I'm also open to seafood.": food=vietnamese|seafood
    "In the west or north.": food=vietnamese & area=west|north
- domain: hotel
  say:
    "A cheap guesthouse in the north or the south.": type=guesthouse & pricerange=cheap & area=north|south
    "A place to stay, 3 or 5 stars.": stars=3|5
- after: *north_stay
  domain: hotel
  say:
    "The centre would also do.": area=north|centre
    "Widen that to the east too.": area=north|east
- domain: attraction
  say:
    "I'd like to go to a cinema or a nightclub.": type=cinema|nightclub
    "Colleges and museums in the north, please.": area=north & type=college|museum
- after: *south_sights
  domain: attraction
  say:
    "plus the east": area=south|east

undo:
- after: ["Are there any Vietnamese restaurants?", "Let's try Greek instead."]
  domain: restaurant
  given: food=vietnamese
  say: |
    Undo that please.
    Hmm, back to the first kind of food.
    I liked my earlier idea more.
    Cancel that change.
    no go back
- after: ["I want to eat in the north.", "Only expensive places."]
  domain: restaurant
  given: area=north
  say: |
    Pretend I didn't say that.
    Scrap that last bit.
    Reverse that.
    Take me back to the previous results.
- after: ["I'm looking for a cheap guesthouse.", "Make that an expensive one."]
  domain: hotel
  given: type=guesthouse & pricerange=cheap
  say: |
    Sorry, as it was before.
    Restore my original search.
    Let's stay with what I said first.
    whoops, undo the last thing
- after: ["Find me a train from Tolvey Airport to Wrenmouth on Monday.", "Actually on Saturday."]
  domain: train
  given: *on_route
  say: |
    No, the day I gave you before.
    Set it back to what it was.
    I take it back.
- after: ["I'm looking for attractions in the south.", "Try the north instead."]
  domain: attraction
  given: area=south
  say: |
    Return to the last area.
    Nope, previous search.

order:
- domain: hotel
  say:
    "The best rated guesthouse in the south.": {where: type=guesthouse & area=south, first: -stars}
    "Which place to stay in the west has the highest star rating?": {where: area=west, first: -stars}
    "lowest star guesthouse you have": {where: type=guesthouse, first: stars}
    "What's the cheapest place to stay in the centre?": {where: area=centre, first: pricerange}
- after: *north_stay
  domain: hotel
  given: area=north
  say:
    "Rank them from most stars to fewest.": {first: -stars}
    "The one with the least stars.": {first: stars}
    "Which costs the most?": {first: -pricerange}
- domain: attraction
  say:
    "I want the cheapest theatre.": {where: type=theatre, first: entrancefee}
    "Which college has the highest admission fee?": {where: type=college, first: -entrancefee}
    "The priciest swimming pool?": {where: type=swimming pool, first: -entrancefee}
    "Attractions in the north ordered by price, lowest first.": {where: area=north, first: entrancefee}
- after: *south_sights
  domain: attraction
  given: area=south
  say:
    "What's the least costly?": {first: entrancefee}
    "Start with the most expensive.": {first: -entrancefee}
- domain: restaurant
  say:
    "Find the lowest priced seafood restaurant.": {where: food=seafood, first: pricerange}
    "The dearest Mexican restaurant in town.": {where: food=mexican, first: -pricerange}
- after: *route
  domain: train
  given: *on_route
  say:
    "The very last departure.": {first: -leaveat}
    "What's the first train in the morning?": {first: leaveat}
    "I want to leave as late as possible.": {first: -leaveat}

list_pick_compare:
- after: *viet
  domain: restaurant
  given: food=vietnamese
  lists: yes
  say: |
    Which ones are there? Name them.
    show all
    Let me see the whole lot.
- after: *south_sights
  domain: attraction
  given: area=south
  lists: yes
  say: |
    Give me a rundown of all of them.
    What are the choices?
- domain: hotel
  lists: yes
  say:
    "Show me all the guesthouses in the centre.": type=guesthouse & area=centre
- after: ["Are there any Vietnamese restaurants?", "List them for me."]
  domain: restaurant
  say:
    "The third one, please.": {pick: 3}
    "I like the sound of the 2nd.": {pick: 2}
    "Whichever you listed last.": {pick: -1}
    "#4": {pick: 4}
- after: ["I want to go to a theatre.", "Can you list them?"]
  domain: attraction
  say:
    "The top one.": {pick: 1}
    "Phone number for the fourth?": {pick: 4}
    "More about number five.": {pick: 5}
- after: ["I want a museum in the centre.", "Can you list them?"]
  domain: attraction
  given: type=museum & area=centre
  say:
    "Of the two, which has the lower fee?": {first: entrancefee}
    "Which one is more expensive?": {first: -entrancefee}
- say:
    "Which is rated higher, Farngate Lodge or Penstow Suites?": {domain: hotel, where: name=Farngate Lodge|Penstow Suites, first: -stars}
    "What's cheaper, Pho Sapa or Mekong Noodles?": {domain: restaurant, where: name=Pho Sapa|Mekong Noodles, first: pricerange}
    "Between Elmdale Tower and Marcombe Tower, which costs more?": {domain: attraction, where: name=Elmdale Tower|Marcombe Tower, first: -entrancefee}

other_words:
- domain: restaurant
  say:
    "I'm craving tacos.": food=mexican
    "Is there a ramen restaurant?": food=japanese
    "An upmarket French restaurant.": food=french & pricerange=expensive
    "Indian food that won't break the bank.": food=indian & pricerange=cheap
    "An averagely priced British restaurant.": food=british & pricerange=moderate
    "Traditional English food in the eastern part of town.": food=british & area=east
    "A Korean restaurant in the middle of town.": food=korean & area=centre
    "itallian restarant in the nroth": food=italian & area=north
    "lebenese food": food=lebanese
- domain: hotel
  say:
    "A b and b on the south side.": type=guesthouse & area=south
    "I need a high-end hotel in the city center.": pricerange=expensive & area=centre
    "an inexpensive guest house with wi-fi": type=guesthouse & pricerange=cheap & internet=yes
- domain: attraction
  say:
    "I want to go clubbing.": type=nightclub
    "Where can I see a play?": type=theatre
    "a colege in the esat": type=college & area=east
- domain: train
  given: departure=Tolvey Airport & destination=Wrenmouth
  say:
    "Train from Tolvey Airport to Wrenmouth on Tues.": day=tuesday
    "I need a train from the airport to Wrenmouth on Sun.": day=sunday
    "train from tolvy airport to wrenmouht on wensday": day=wednesday

not_in_table:
- after: *mexican
  say: |
    Do they serve cocktails?
    Is it good for children?
    is there a vegan menu
    What's their hygiene rating?
    Can I pay in cash?
    How spicy is the food?
    Do they have high chairs?
- after: *lodge
  say: |
    Is there a swimming pool at the guesthouse?
    Are pets welcome?
    How big are the rooms?
    Do they offer room service?
    When was it built?
- after: *rail
  say: |
    Is there a first class carriage?
    Are there toilets on board?
    Is it usually on time?
- after: ["I want to go to a theatre in the east."]
  say: |
    What's showing at the moment?
    Do they have a cloakroom?
    Is there a hearing loop?

off_topic:
- after: *mexican
  say: |
    What's the forecast for Thursday?
    Set a timer for 20 minutes.
    Who was the last French king?
    asdkjh wertu
    How do I cook Thai green curry?
    What's your favourite colour?
- after: *lodge
  say: |
    I slept badly for 3 nights running.
    Convert 50 dollars to euros.
    Which way does the sun set, east or west?
    zzzz 123 ???
    Turn off the kitchen lights.
- after: *rail
  say: |
    Schedule a meeting with Dana on Friday at 2pm.
    How tall is Mount Everest?
    What day is Christmas this year?
    Where can I buy a cheap laptop?
- say: |
    Explain how vaccines work.
    mlem florp dwib
    Is the bank open on Saturday?

several:
- after: *mexican
  domain: restaurant
  say:
    "Reserve for 5 on Thursday at 8pm and give me the postcode.": {books: "5, thursday, 20:00", tells: postcode}
    "Book a table for 2 on Sunday at 6pm. Is there a corkage fee?": {books: "2, sunday, 18:00", unknown: yes}
    "Phone number please, then book it for 3 on Saturday at 7pm.": {books: "3, saturday, 19:00", tells: phone}
    "What's the address, and do they have a bar?": {where: food=mexican & area=north, tells: address, unknown: yes}
    "Try the west instead, and what's the phone number there?": {where: food=mexican & area=west, tells: phone}
    "Book it for 2 on Monday at 7pm, then find me a museum.": {books: "2, monday, 19:00", also: attraction type museum}
- after: *lodge
  domain: hotel
  say:
    "Book 2 nights from Saturday for 2 people and let me have the address.": {books: "2, saturday, 2", tells: address}
    "Is there an airport shuttle? Either way, reserve it for 3 people for 3 nights from Monday.": {books: "3, monday, 3", unknown: yes}
    "Postcode and phone, and is there a sauna?": {where: name=Farngate Lodge, tells: postcode phone, unknown: yes}
- after: *rail
  domain: train
  say:
    "Get me 2 tickets, and what time does it get in?": {books: 2, tells: arriveby}
    "Book 5 seats please. Will there be luggage racks?": {books: 5, unknown: yes}
- domain: restaurant
  say:
    "I need an expensive Korean restaurant, with its address and postcode.": {where: food=korean & pricerange=expensive, tells: address postcode}
    "Any seafood in the west? Do they do takeaway?": {where: food=seafood & area=west, unknown: yes}
    "Thai or Japanese, nothing expensive, and give me a phone number.": {where: food=thai|japanese & pricerange!=expensive, tells: phone}
    "Reserve Pho Sapa for 4 on Sunday at 7pm, and what's their number?": {where: name=Pho Sapa, books: "4, sunday, 19:00", tells: phone}
- domain: hotel
  say:
    "Find a guesthouse in the east with over 3 stars and tell me the postcode.": {where: type=guesthouse & area=east & stars>3, tells: postcode}
- domain: attraction
  say:
    "I'd like a park in the north. What are the opening hours and the address?": {where: type=park & area=north, tells: openhours address}
    "Which museum is the most expensive, and what's its phone number?": {where: type=museum, first: -entrancefee, tells: phone}
