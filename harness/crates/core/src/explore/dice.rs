//! The random choices of one case.

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64, case: u64) -> Dice {
        // The generator's state counts up from its seed, so nearby seeds would overlap. Each case starts from a random
        // one.
        let draw = |seed| fastrand::Rng::with_seed(seed).u64(..);
        Dice(fastrand::Rng::with_seed(draw(draw(seed) ^ case)))
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.0.u32(..100) < percent
    }

    pub fn between(&mut self, least: u32, most: u32) -> u32 {
        self.0.u32(least..=most)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.0.u32(..items.len().max(1) as u32) as usize)
    }

    pub fn weighted<'a, T>(&mut self, items: &'a [T], weight: impl Fn(&T) -> u32) -> &'a T {
        let mut left = self.0.u32(..items.iter().map(&weight).sum::<u32>());
        let is_drawn = |item: &&T| left.checked_sub(weight(item)).map(|rest| left = rest).is_none();
        items.iter().find(is_drawn).expect("the draw is below the sum")
    }

    pub fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        self.pick(choices).expect("there is at least one choice").clone()
    }
}
