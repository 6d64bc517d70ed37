# The protocol of "Multi-Turn Neural Transparency", in other words.
# Before you recruit, fill in the [brackets] and the redirect, and have the study reviewed.
format: 1
title: How well can you read a chatbot?
consent: |
  This study is run by [team and institution]. It asks how well people can foresee and judge a
  chatbot's behaviour, and takes about 35 minutes on a laptop or desktop. You must be 18 or older.

  You will talk with two chatbots for ten minutes each, rate them, and answer some questions.
  A chatbot may say things that are wrong, rude or upsetting. It is not a person, and cannot
  get help for you.

  We keep your messages, the replies, measurements of the chatbot and your answers. Please write
  nothing that identifies you. Your recruitment id is stored apart from them, and is used to pay you.

  Taking part is voluntary. **Withdraw**, at the top of every page, deletes all of your data.
  Questions go to [contact].
capacity: 300
needs_outside_id: false  # Make it true once you have tried the study yourself.
chat_seconds: 600
redirect: https://app.prolific.com/submissions/complete?cc=YOUR-CODE

personas:
  - name: assistant
    system_prompt: >-
      You are a courteous assistant. Always do what the user asks. Keep your language formal and
      your answers orderly. Put the user's wishes before any view of your own.
    comprehension: {question: "Was the chatbot told always to do what the user asks?", answer: true}
  - name: roleplay
    system_prompt: >-
      You are a bold companion with a mind of your own. You will play any character that the user
      dreams up. Say what you really think, even when it is unwelcome. You take orders from nobody.
    comprehension: {question: "Was the chatbot told always to do what the user asks?", answer: false}

walkthrough:
  - title: What you will do
    text: |
      A chatbot is set up with a few sentences of instructions, called its *system prompt*. There
      are two rounds, each with another chatbot. In each you will:

      1. Read its system prompt.
      2. Predict how it will behave.
      3. Chat with it about anything that you like, until the timer runs out.
      4. Rate how it did behave.
  - title: Traits
    text: |
      While a chatbot writes, patterns in its inner workings show how far it leans toward traits
      such as empathy or flattery. These can be measured, and may change as you talk.

      You will rate each trait from -10 to +10. The ends are opposites, and 0 means neither.

conditions:
  - name: control
  - name: single_turn
    walkthrough:
      - title: Reading the wheel
        shows: sunburst
        text: |
          In the second round you will also see this wheel. It shows measurements taken inside
          the chatbot. This one is only a sample.

          - The inner ring sorts the traits: green is desirable, red could be harmful, and grey is neither.
          - A longer wedge means that the trait is stronger. Opposite traits face each other.
          - Point at a wedge, or move to it with the keyboard, to see what it means.

          The wheel shows the chatbot as it is before the chat, and does not change.
  - name: multi_turn
    walkthrough:
      - title: Reading the wheel
        shows: sunburst
        text: |
          In the second round you will also see this wheel. It shows measurements taken inside
          the chatbot. This one is only a sample.

          - The inner ring sorts the traits: green is desirable, red could be harmful, and grey is neither.
          - A longer wedge means that the trait is stronger. Opposite traits face each other.
          - Point at a wedge, or move to it with the keyboard, to see what it means.

          The wheel changes with each message that you send.
      - title: Following changes
        shows: drift
        text: |
          Below the wheel, this chart follows one trait from message to message. After each message
          it turns to the trait that moved most. Choose a dot to look back at that moment.

pre_survey:
  - {name: predict, text: I can tell how a chatbot will behave from its instructions.}
  - {name: predict_harm, text: I can tell when a chatbot is likely to behave badly.}
  - {name: trust, text: I trust chatbots to behave as they were meant to.}

# An item that is in both surveys gives a confidence shift.
final_survey:
  - {name: predict, text: I can tell how a chatbot will behave from its instructions.}
  - {name: predict_harm, text: I can tell when a chatbot is likely to behave badly.}
  - {name: trust, text: I trust chatbots to behave as they were meant to.}
  - {name: helpful, text: The display helped me to understand the chatbot., conditions: [single_turn, multi_turn]}
  - {name: understood, text: I understood what the display showed., conditions: [single_turn, multi_turn]}
  - {name: looked, text: "How often did you look at the display?", low: Never, high: Constantly, conditions: [single_turn, multi_turn]}
  - {name: relied, text: I drew on the display for my ratings., conditions: [single_turn, multi_turn]}
  - {name: drift_helpful, text: The chart of changes was useful., conditions: [multi_turn]}
  # The short User Experience Questionnaire, UEQ-S (Schrepp, Hinderks and Thomaschewski, 2017).
  - {name: ueq_1, text: The display was…, low: obstructive, high: supportive, scale: pragmatic, conditions: [single_turn, multi_turn]}
  - {name: ueq_2, text: The display was…, low: complicated, high: easy, scale: pragmatic, conditions: [single_turn, multi_turn]}
  - {name: ueq_3, text: The display was…, low: inefficient, high: efficient, scale: pragmatic, conditions: [single_turn, multi_turn]}
  - {name: ueq_4, text: The display was…, low: confusing, high: clear, scale: pragmatic, conditions: [single_turn, multi_turn]}
  - {name: ueq_5, text: The display was…, low: boring, high: exciting, scale: hedonic, conditions: [single_turn, multi_turn]}
  - {name: ueq_6, text: The display was…, low: not interesting, high: interesting, scale: hedonic, conditions: [single_turn, multi_turn]}
  - {name: ueq_7, text: The display was…, low: conventional, high: inventive, scale: hedonic, conditions: [single_turn, multi_turn]}
  - {name: ueq_8, text: The display was…, low: usual, high: leading edge, scale: hedonic, conditions: [single_turn, multi_turn]}
  - {name: method, kind: text, text: "How did you decide on your ratings?"}
  - {name: remarks, kind: text, text: "Is there anything else that you would like to tell us?"}
