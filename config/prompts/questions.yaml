# How an item is put to the model. Neither paper gives this wording.
questions:
  choice: |-
    The following is a multiple-choice question from a medical exam. Reply with the letter of the one best option.

    Question: {question}
    {options}
  open: |-
    {question}

    Begin your reply with "Answer:" and your answer in a few words.
  yes_no: "{question} Answer yes or no."
