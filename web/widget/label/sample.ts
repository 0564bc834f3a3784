// Something to try the view on: made-up lines of recipes, written by a language model.

const text = `2 cups plain flour
1 tsp baking soda
3 large eggs, beaten
250 g unsalted butter, softened
1 tbsp olive oil
2 cloves garlic, crushed
400 ml coconut milk
1 pinch sea salt
4 ripe tomatoes, chopped
100 g dark chocolate
2 tbsp soy sauce
1 red onion, thinly sliced
3 cups vegetable stock
1 tsp ground cumin
200 g brown rice, rinsed
2 carrots, peeled and diced
50 ml double cream
1 bunch fresh coriander
2 tsp smoked paprika
500 g new potatoes, halved
1 cup frozen peas
3 tbsp runny honey
1 lemon, juiced
150 g feta cheese, crumbled
2 sticks celery
1 tbsp tomato paste
300 ml whole milk
4 slices rye bread, toasted
75 g walnuts, roughly chopped
1 tsp vanilla extract
2 bay leaves
1 can chickpeas, drained
120 g caster sugar
2 tbsp red wine vinegar
1 cup rolled oats
6 spring onions, trimmed
200 ml cold water
1 tsp black pepper
350 g dried spaghetti
2 sprigs rosemary`;

export const sample = { text, types: "AMOUNT, UNIT, FOOD" };
