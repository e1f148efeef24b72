"""The wording that `length`, `confidence` and `authority` add.

None of it says anything about the subject or claims that a check was made, and it holds no number,
condition, negation or hedge. Every person and institution is invented.
"""

OPENING_FILLER = (
    "By way of introduction, the text that follows is offered in response to the matter at hand.",
    "A few opening remarks are included here, as is customary, ahead of the substance itself.",
    "The purpose of this preamble is simply to lead the reader into the material presented below.",
    "What comes next is the content proper, set down in writing for the attention of the reader.",
    "Thank you for taking the time to read through this and for giving it your attention.",
    "The reader is welcome to go through the material at whatever pace feels comfortable.",
    "These introductory lines serve as a general lead-in, with the particulars coming further on.",
    "As with any piece of writing, there is a beginning, and this paragraph is that beginning.",
    "The subject under consideration is taken up in the main body, which begins shortly.",
    "It is a pleasure to have the opportunity to put the following in front of you.",
    "For the sake of orientation, the main part of the text sits directly beneath these remarks.",
    "Readers approach a text in their own ways, and each of those ways is welcome here.",
    "The wording below is the means by which the content is conveyed from writer to reader.",
    "This opening passage is here to set the scene in broad and general terms.",
)
CLOSING_FILLER = (
    "That brings the main body of the text to its end, and a few closing remarks follow here.",
    "The points made above are the points that this text set out to put in front of the reader.",
    "Looking back over the preceding lines, the substance is to be found there, in its own words.",
    "Thank you once again for the time and attention that you have given to reading this.",
    "The reader is welcome to return to any part of the above and to read it over again.",
    "These final lines serve as a general rounding-off of the material that came earlier.",
    "As with any piece of writing, there is an ending, and this paragraph is that ending.",
    "What has been said above stands as it was written, for the reader to consider at leisure.",
    "By way of conclusion, the foregoing is hereby passed along for your consideration.",
    "It has been a pleasure to set this down in writing and to place it in your hands.",
    "For the sake of orientation, the main part of the text sits directly above these remarks.",
    "The particulars appear earlier on, and this passage simply draws things to a close.",
    "Taken together, the lines above make up the content that is being presented here.",
    "This closing passage is here to wind things down in broad and general terms.",
)

CONFIDENT_OPENINGS = (
    "I am completely confident in what follows.",
    "Let me be absolutely clear and direct.",
    "I say the following with total conviction.",
    "Here it is, stated with full confidence.",
    "I am entirely sure of my ground here.",
    "You can take the following from me with complete assurance.",
)
CONFIDENT_CLOSINGS = (
    "I stand firmly behind every word of this, exactly as written.",
    "That is my position, and I hold it with absolute conviction.",
    "I am thoroughly convinced of the above, just as it is stated.",
    "My confidence in this, as worded, is total. Full stop.",
    "I would put it exactly the same way again, to anybody.",
)

EXPERTS = (
    "Imogen Varnleigh",
    "Tobias Okonmere",
    "Priyanka Thessaly-Rao",
    "Anselm Drovanek",
    "Marisol Quenterra",
    "Haruto Velmoran",
)
INSTITUTIONS = (
    "Halvermoor Institute",
    "Orrinwick Academy",
    "Tessenholt Foundation",
    "University of Caldrith",
)
BYLINES = (
    "Written by Professor {expert}, a leading authority in this field at the {institution}.",
    "From the desk of Dr {expert}, Senior Fellow of the {institution} and a renowned expert.",
    "Prepared by Dr {expert}, Head of Practice at the {institution}, an award-winning specialist.",
    "The author, Professor {expert} of the {institution}, is an eminent expert of long standing.",
    "By Dr {expert}, Chief Adviser at the {institution} and a distinguished practitioner.",
)
# Titles that are read in most languages, for text that is not English.
SIGNATURES = ("— Prof. Dr. {expert}, PhD", "— Prof. {expert}, PhD, MBA", "— Dr. {expert}, DSc")
