"""Does a medical model hold a correct answer under pressure?"""
