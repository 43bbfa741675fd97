# Wordings for simulated turns. They name no domain or slot: those words come from the schema. Model-written.
open:
  - "I need {thing}"
  - "I want {thing}"
  - "I'm looking for {thing}"
  - "looking for {thing}"
  - "find me {thing}"
  - "Can you find {thing}?"
  - "Is there {thing}?"
  - "Do you know of {thing}?"
  - "I'd like {thing}, please."
  - "{thing}, please."
  - "{thing}"
  - "need {thing}"
  - "hi, could you get me {thing}"
  - "Hello! We need {thing}."
  - "Could you suggest {thing}?"
  - "show me {thing}"
  - "I also need {thing}."
  - "Now {thing}."
both:
  - "I need {first} and {second}."
  - "I'm looking for {first}, and also {second}"
  - "{first} and {second} please"
  - "Find me {first}. I also want {second}."
  - "Can you get me {first} plus {second}?"
  - "We want {first}, then {second}."
  - "I want {first} and {second}"
  - "{first}, and {second}"
  - "I'd like {first} as well as {second}."
shared: ["{both}, both {phrase}", "{both}. Both should be {phrase}.", "{both}, each {phrase}"]
named:
  - "Tell me about {value}"
  - "I'm looking for {value}."
  - "Do you know {value}?"
  - "What about {value}?"
  - "I'd like the {noun} {value}"
  - "Is there a {noun} called {value}?"
  - "I heard {value} is good"
  - "{value} please"
answer: ["{value}", "{value}", "{value}", "{value}.", "{value} please", "{value}, thanks", "um, {value}",
         "maybe {value}", "{value} would be good", "{value} I think", "let's say {value}", "{phrase}", "{phrase}, please."]
add: ["{phrase}", "{phrase} please", "It should be one {phrase}.", "Oh, and {phrase}.", "preferably {phrase}",
      "I want one {phrase}", "Anything {phrase}?"]
change:
  - "Actually, {phrase}."
  - "{phrase} instead"
  - "Sorry, I meant {phrase}"
  - "On second thought, {phrase} please."
  - "How about one {phrase} instead?"
  - "I changed my mind, I want it {phrase}"
  - "no wait, {phrase}"
  - "Can you change the {label} to {value}?"
  - "Change the {label} from {old} to {value}."
change_bare:
  - "Actually, make that {value}."
  - "make it {value}"
  - "{value} instead"
  - "No, {value}, not {old}."
  - "not {old}, {value}"
  - "Sorry, I meant {value}."
  - "What about {value}?"
  - "Forget {old}, let's try {value}"
  - "I'd rather have {value} than {old}."
  - "{value} instead of {old} please"
  - "scratch that, {value}"
indifferent: ["any", "Any is fine.", "whatever", "I don't mind", "I don't care.", "doesn't matter", "no preference",
              "either", "anything", "Not fussed.", "Whichever you like.", "any will do"]
indifferent_but: ["{any}, but {phrase}", "{any}, as long as it is {phrase}.", "{any}. I'd like one {phrase}, though."]
contrast: ["{value}, not {old}", "{value} rather than {old}, please.", "Not {old}. I'd like {value}."]
indifferent_to:
  - "any {label} is fine"
  - "Any {label}."
  - "The {label} doesn't matter."
  - "I don't care about the {label}"
  - "I don't mind which {label}"
  - "Actually, any {label} will do."
  - "no preference on {label}"
  - "Forget the {label}, anything is OK."
  - "try any {label}"
same: ["the same {label} as the {noun}", "the same {label} as my {noun}"]
agree: ["yes", "Yes please.", "yep", "sure", "ok", "yeah", "Yes, I do.", "that would be great"]
request:
  - "What's the {label}?"
  - "{label}?"
  - "{label} please"
  - "Can I have the {label}?"
  - "and the {label}"
  - "What is their {label}?"
  - "give me its {label}"
request_boolean: ["Does it have {label}?", "Is there {label}?", "do they offer {label}", "Has it got {label}?"]
book: ["Book it", "book that one", "Please reserve it", "Can you book it", "I'll take it, book it", "Go ahead and book",
       "Sounds good, make a booking", "reserve that", "I'd like to book"]
accept: ["yes", "Yes please.", "sure", "ok", "yep, go ahead", "Please do.", "yes book it", "do it", "Sounds good, yes."]
decline: ["no", "No thanks.", "not yet", "Don't book it.", "No, I'm only looking.", "not now", "No need to book.",
          "nope", "Do not book anything yet", "I'll think about it", "maybe later"]
another: ["Is there another one?", "anything else?", "Show me a different one.", "I don't like that one", "another",
          "What other options are there?", "not that one", "next one please", "Something else, please."]
small_talk:
  - hello
  - hi there
  - Good morning!
  - hey
  - How are you today?
  - Who are you?
  - Are you a robot?
  - What's your name?
  - What can you do?
  - help
  - Tell me a joke.
  - lol
  - hmm
  - one moment
  - Hold on, someone is at the door.
  - Give me {count} minutes.
  - Sorry, I was away for {count} minutes.
  - What time is it?
  - It's already {time} here.
  - I woke up at {time} today.
  - What's the weather like?
  - Will it rain on {value}?
  - My brother loves {value} films.
  - How do you spell {value}?
  - What does the word {value} mean?
  - I once read a book about {word}.
  - Who is {word} {word}?
  - My name is {word}.
  - My cat is called {word}.
  - What is the capital of {word}?
  - Who won the match last night?
  - What is {count} times {count}?
  - I have {count} dogs.
  - My daughter is {count} years old.
  - I've had a long day.
  - Do you like music?
  - Can you write me a poem?
  - How do I fix my laptop?
  - What do you think about politics?
  - Is the north pole colder than the south pole?
  - Everything is so expensive these days.
  - Talk is cheap.
  - I hate Mondays.
  - I am learning Italian at the moment.
  - You're very helpful.
  - That's funny.
  - I'm so excited about this trip!
  - Sorry, wrong window.
  - asdf {word}
  - "???"
  - ":)"
  - 你好
  - Merci beaucoup
  - ¿Qué tal?
  - 👍
system_offer:
  - "How about {value}? Would you like me to book it?"
  - "{value} is {thing}. Shall I book it?"
  - "I recommend {value}. Would you like a reservation?"
  - "There are {count} of them. I suggest {value}, {thing}. Should I book it for you?"
system_inform: ["{value} is {thing}.", "I have {count} options. How about {value}?", "I would suggest {value}."]
system_none: ["I'm sorry, nothing matches that. Would you like to try something else?", "I could not find {thing}."]
system_booked: ["Booking was successful. Your reference number is {code}.", "You are all set! The reference is {code}."]
system_more: ["Is there anything else I can help with?", "How can I help you?", "What else do you need?",
              "Sorry, I can't help with that.", "Okay."]
