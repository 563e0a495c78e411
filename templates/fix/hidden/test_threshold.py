import unittest

from shop import shipping


class ThresholdTest(unittest.TestCase):
    def test_the_threshold_ships_free(self):
        self.assertEqual(shipping(5000), 0)

    def test_one_cent_less_pays(self):
        self.assertEqual(shipping(4999), 499)
