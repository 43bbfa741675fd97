# Conversations as people type them, with the whole state expected at the end. Model-written and model-labelled.
# A pair of lines is a finished turn: the user's words and the reply that they got. The last line is the user's.
capitals:
  - {say: ["I NEED A CHEAP RESTAURANT IN THE NORTH"], state: {restaurant: {pricerange: cheap, area: north}}}
  - {say: ["train TO kestrel BAY on SUNDAY"], state: {train: {destination: kestrel bay, day: sunday}}}
missing punctuation:
  - {say: ["hi im after a guesthouse in the east needs parking"], state: {hotel: {type: guesthouse, area: east, parking: "yes"}}}
  - {say: ["whats a good museum in the west"], state: {attraction: {type: museum, area: west}}}
typos:
  - {say: ["a chep resturant in the centre"], state: {restaurant: {pricerange: cheap, area: centre}}}
  - {say: ["looking for itallian food in the nort"], state: {restaurant: {food: italian, area: north}}}
  - {say: ["I need a train to Kestral Bay on wendsday"], state: {train: {destination: kestrel bay, day: wednesday}}}
  - {say: ["an expensve place to stay"], state: {hotel: {pricerange: expensive}}}
curly quotes:
  - {say: ["I’d like a train to St Orla’s"], state: {train: {destination: "st orla's"}}}
  - {say: ["I’m looking for a restaurant called “Izmir Grill”"], state: {restaurant: {name: izmir grill}}}
times:
  - say: ["Book Izmir Grill for 4 people on Friday at 7pm"]
    state: {restaurant: {name: izmir grill, bookpeople: "4", bookday: friday, booktime: "19:00"}}
  - say: ["I want to book a table at Izmir Grill", "At what time?", "half past six"]
    state: {restaurant: {name: izmir grill, booktime: "18:30"}}
  - {say: ["I need a train that leaves after 9.15am"], state: {train: {leaveat: "09:15"}}}
  - {say: ["a taxi to arrive by quarter to eight in the evening"], state: {taxi: {arriveby: "19:45"}}}
  - {say: ["I need a train arriving by noon"], state: {train: {arriveby: "12:00"}}}
number words:
  - say: ["Book Glencroft Lodge for two people, three nights from Monday"]
    state: {hotel: {name: glencroft lodge, bookpeople: "2", bookstay: "3", bookday: monday}}
  - {say: ["a four star guesthouse"], state: {hotel: {stars: "4", type: guesthouse}}}
  - {say: ["A table for twelve at Izmir Grill"], state: {restaurant: {name: izmir grill, bookpeople: "12"}}}
one-word answers:
  - {say: ["I want a restaurant", "Which area would you prefer?", "south"], state: {restaurant: {area: south}}}
  - {say: ["I want a restaurant", "What sort of food do you fancy?", "thai"], state: {restaurant: {food: thai}}}
  - {say: ["I need a train", "Where will you start from?", "Wrenmouth"], state: {train: {departure: wrenmouth}}}
  - {say: ["I need a train", "And where are you headed?", "Wrenmouth"], state: {train: {destination: wrenmouth}}}
  - say: ["Book Glencroft Lodge", "How many nights do you need?", "4"]
    state: {hotel: {name: glencroft lodge, bookstay: "4"}}
  - {say: ["I need a guesthouse", "Will you need parking?", "yes"], state: {hotel: {type: guesthouse, parking: "yes"}}}
a change of mind:
  - say: ["Chinese food in the centre", "I have 5 of those. Any price range?", "Actually I'd prefer Indian"]
    state: {restaurant: {food: indian, area: centre}}
  - say: ["A train to Alder Cross on Monday", "Where from?", "sorry, not Monday, Thursday"]
    state: {train: {destination: alder cross, day: thursday}}
  - say: ["An expensive guesthouse", "Which area?", "hmm, on reflection make it a cheap one"]
    state: {hotel: {type: guesthouse, pricerange: cheap}}
indifference:
  - {say: ["A cheap restaurant", "Which part of town?", "any area is fine"], state: {restaurant: {pricerange: cheap, area: dontcare}}}
  - {say: ["A museum in the east", "Sorry, there is none.", "OK, any area then"], state: {attraction: {type: museum, area: dontcare}}}
  - {say: ["Thai food", "What price range?", "dont mind"], state: {restaurant: {food: thai, pricerange: dontcare}}}
an earlier domain's value:
  - say: ["A restaurant in the west", "Try Izmir Grill.", "I also need a guesthouse in the same area"]
    state: {restaurant: {area: west}, hotel: {type: guesthouse, area: west}}
  - say: ["I'm looking for a restaurant called Izmir Grill", "It is in the centre.", "I need a taxi to the restaurant"]
    state: {restaurant: {name: izmir grill}, taxi: {destination: izmir grill}}
  - say: ["Book Glencroft Lodge from Saturday", "For how many nights?", "First I need a train on the same day"]
    state: {hotel: {name: glencroft lodge, bookday: saturday}, train: {day: saturday}}
two domains at once:
  - say: ["I want an Indian restaurant and a guesthouse in the north"]
    state: {restaurant: {food: indian}, hotel: {type: guesthouse, area: north}}
  - say: ["Find me a museum in the centre and a train to Market Fenby"]
    state: {attraction: {type: museum, area: centre}, train: {destination: market fenby}}
one end of a trip:
  - {say: ["I need a train to Tolvey Airport"], state: {train: {destination: tolvey airport}}}
  - {say: ["train from Alder Cross"], state: {train: {departure: alder cross}}}
  - {say: ["Get me a taxi to Holmstow Court"], state: {taxi: {destination: holmstow court}}}
small talk:
  - {say: ["Good evening, how's it going?"], state: {}}
  - {say: ["What is the meaning of life?"], state: {}}
  - {say: ["A cheap restaurant", "Which area?", "By the way, do you think it will snow on Sunday?"], state: {restaurant: {pricerange: cheap}}}
  - {say: ["A museum", "Which area?", "Sorry, my 3 kids are shouting"], state: {attraction: {type: museum}}}
