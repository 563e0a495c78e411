import unittest

from shop import banner, shipping


class ThresholdTest(unittest.TestCase):
    def test_the_threshold_ships_free(self):
        self.assertEqual(shipping(5000), 0)

    def test_one_cent_less_pays(self):
        self.assertEqual(shipping(4999), 499)

    def test_the_banner_shows_from_the_threshold(self):
        self.assertEqual([banner(4999), banner(5000)], ["", "Free shipping!"])
